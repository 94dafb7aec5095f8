"""Columns of values that a page shows without writing them: stars, or a word in a list of features."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from gleanery.learn.align.outline import RUN, Box
from gleanery.learn.columns.column import NO_LABEL, Cell, CellSource, ColumnBuilder, Label, Locator, Robustness
from gleanery.learn.columns.cuts.lacking import marks_of
from gleanery.learn.columns.labels import LONGEST_LABEL, spelling_of
from gleanery.learn.columns.nodes import Nodes, locators_of, way_to_label
from gleanery.learn.meaning.language_files import language_words
from gleanery.learn.vocabulary import EXACT, Vocabulary, meanings_of, words_of
from gleanery.values import find

_STARS = range(1, 11)
_PLAIN_CLASS = re.compile(r"[\w :./-]+")
_EMPTY = frozenset({"o", "empty", "half", "outline", "off", "far", "regular", "border", "grey", "gray", "muted"})
_WIDTH = re.compile(r" ?width ?: ?([1-9]\d{0,2}(?:\.\d+)?)%;? ?")
_HALF = "*[contains(@class,'half')]"
_BADGES = frozenset({"badge", "ribbon", "sticker"})
_ITEM_TAGS = frozenset({"li", "span", "div", "a", "p"})


def gather_stars(sample: Sequence[Nodes], gathering: ColumnBuilder) -> None:
    """Count the icons that are like the first of their row. A row that starts with an empty star is no rating."""
    rows = [(at, box) for at, nodes in enumerate(sample) for box in nodes.outline.boxes if _is_row_of_stars(box)]
    firsts = Counter(box.children[0].attributes["class"] for _, box in rows)
    full = next((name for name, _ in firsts.most_common() if _EMPTY.isdisjoint(words_of(name))), None)
    for at, box in rows if full and _PLAIN_CLASS.fullmatch(full) else ():
        names = [star.attributes["class"] for star in box.children]
        if count := names.count(full or "") + sum("half" in name for name in names) / 2:
            label = sample[at].labels.get(box.core, NO_LABEL)
            cell = Cell(f"{count:g}", CellSource.ATTRIBUTE, box, label, names="stars rating")
            for way in locators_of(box):
                xpath = f"count(({way.xpath})[1]/*[@class='{full}']) + count(({way.xpath})[1]/{_HALF}) div 2"
                gathering.add(way._replace(xpath=xpath, pattern="^(?!0$)(.+)"), at, cell)


def gather_bars(sample: Sequence[Nodes], gathering: ColumnBuilder) -> None:
    """Read a strip of five stars, of which an element's width shows a part."""
    for at, nodes in enumerate(sample):
        for box in nodes.outline.boxes:
            if not box.text and (width := _WIDTH.fullmatch(box.attributes.get("style", ""))) and _is_in_stars(box):
                label = nodes.labels.get(box.core, NO_LABEL)
                cell = Cell(f"{float(width[1]) / 20:.15g}", CellSource.ATTRIBUTE, box, label, names="stars rating")
                for way in locators_of(box):
                    xpath = f"number(substring-before(substring-after(({way.xpath})[1]/@style,':'),'%')) div 20"
                    gathering.add(way._replace(xpath=xpath, pattern=r"^(?!0$)([\d.]+)$"), at, cell)


def _is_in_stars(box: Box) -> bool:
    return any(not {"star", "rating"}.isdisjoint(words_of(outer.names)) for outer in islice(box.upwards(), 2))


def _is_row_of_stars(box: Box) -> bool:
    names = (star.attributes.get("class", "") for star in box.children)
    return not box.text and len(box.children) in _STARS and all("star" in words_of(name) for name in names)


def gather_features(
    sample: Sequence[Nodes], places: list[int], vocabulary: Vocabulary, gathering: ColumnBuilder
) -> None:
    """A yes-or-no field is true where a list names it. `places` has those fields' places in the vocabulary.

    It is false where the word is marked as lacking. With no known mark, a word that all pages have may be greyed out
    on some, so it says nothing. Nor does one that any page has in a list of what it lacks.
    """
    named = [
        (at, box)
        for at, nodes in enumerate(sample)
        for box in nodes.outline.boxes
        if _is_a_plain_item(box) and vocabulary.of_label(box.text)[0, places].max() >= EXACT
    ]
    pages = Counter(text for _, text in {(at, box.text) for at, box in named})
    denied = {box.text for at, box in named if _is_denied(box, sample[at])}
    marks = " or ".join(sorted({mark for _, box in named for mark in marks_of(box)}))
    for at, box in named:
        if marks and box.text not in denied:
            way = way_to_label(box)
            cell = Cell(str(not marks_of(box)).lower(), CellSource.ATTRIBUTE, box, Label(box.text, 0.9))
            xpath = f"substring(boolean({way}[not(descendant-or-self::*[{marks}])]),1,5*boolean({way}))"
            gathering.add(Locator(Robustness.SCOPED_LABEL, xpath, spelling_of(box)), at, cell)
        elif pages[box.text] < len(sample) and box.text not in denied:
            cell = Cell("True", CellSource.ATTRIBUTE, box, Label(box.text, 0.9))
            xpath = f"boolean({way_to_label(box)})"
            gathering.add(Locator(Robustness.SCOPED_LABEL, xpath, spelling_of(box), pattern="True"), at, cell)


def _is_denied(item: Box, nodes: Nodes) -> bool:
    """Whether its list stands under a label such as "Not included"."""
    labels = (nodes.labels.get(box.core, NO_LABEL).text for box in islice(item.upwards(), 3))
    negations = set(language_words("words")["negations"])
    return any("excluded" in meanings_of(text) or not negations.isdisjoint(words_of(text)) for text in labels)


def _is_a_plain_item(box: Box) -> bool:
    """It is a badge, or stands among others of just its markup. None of its siblings is an answer such as "No"."""
    if box.tag not in _ITEM_TAGS or not box.parent or not 0 < len(box.text) <= LONGEST_LABEL or box.leaves > 1:
        return False
    siblings = [kid for kid in box.parent.kids if kid.tag != RUN or len(kid.text) > 1]
    builds = {(kid.tag, kid.names, *(inner.names for inner in kid.children)) for kid in siblings if not marks_of(kid)}
    is_list = len(builds) <= 1 and (box.tag == "li" or len(siblings) > 2)
    is_list |= box is box.wrapper and not _BADGES.isdisjoint(words_of(box.names))
    return (
        is_list
        and not box.text.endswith((":", "："))
        and not any(find("boolean", kid.text) for kid in siblings if kid is not box)
    )
