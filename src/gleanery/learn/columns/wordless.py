"""Columns of values that stand in a picture or a control, with no text: a logo, a row of swatches, a tick."""

from collections.abc import Iterator, Sequence

from gleanery.learn.align.outline import RUN, Box, Outline
from gleanery.learn.columns.column import NO_LABEL, Cell, CellSource, ColumnBuilder, Label, Locator, Robustness
from gleanery.learn.columns.cuts.lacking import is_a_mark
from gleanery.learn.columns.labels import LONGEST_LABEL, spelling_of
from gleanery.learn.columns.nodes import locators_of, way_to_label
from gleanery.learn.vocabulary import Vocabulary
from gleanery.page.tables import heading_key
from gleanery.page.text import squeeze
from gleanery.page.tree import Element
from gleanery.recipe.xpaths import CELL

_NAMED = 0.75
_LARGEST = 60  # elements
_ANSWERS = {"yes": "having", "no": "lacking"}
_WITHIN = "/descendant-or-self::*"
_STATING = (("alt", ""), ("title", ""), ("aria-valuenow", ""), ("aria-label", ""), ("value", "[@readonly or @max]"))
"""The attributes that may state the value, each with what its element must be. Other inputs are the visitor's."""

_Way = tuple[Box, Locator, Label]


def gather_wordless(
    outlines: Sequence[Outline], places: list[int], vocabulary: Vocabulary, gathering: ColumnBuilder, *, lists: bool
) -> None:
    """`places` has the places, in the vocabulary, of the fields that are no links or images."""
    ways = [(at, way) for at, outline in enumerate(outlines) for way in _ways_in(outline, places, vocabulary)]
    for at, (box, locator, label) in ways:
        for name, test in _STATING:
            if texts := _stated(box, f".{_WITHIN}{test}/@{name}"):
                way = locator._replace(xpath=f"{locator.xpath}{_WITHIN}{test}/@{name}")
                cells = [Cell(text, CellSource.ATTRIBUTE, box, label) for text in texts]
                gathering.add(way, at, cells[0])
                for cell in cells * lists:
                    gathering.add_item(way, at, cell)
                break
    _gather_ticks([(at, way) for at, way in ways if way[2].text], gathering)


def _gather_ticks(ways: list[tuple[int, _Way]], gathering: ColumnBuilder) -> None:
    classes = [{name for text in _stated(box, f".{_WITHIN}/@class") for name in text.split()} for _, (box, *_) in ways]
    seen = sorted({name for names in classes for name in names})
    marks = {answer: [name for name in seen if is_a_mark(name, kind)] for answer, kind in _ANSWERS.items()}
    for (at, (box, locator, label)), names in zip(ways, classes, strict=True):
        answers = [answer for answer, of_answer in marks.items() if not names.isdisjoint(of_answer)]
        if len(answers) == 1:
            # XPath 1.0 has no condition, but a text can be cut to nothing.
            parts = (
                f"substring('{answer}',1,3*boolean({locator.xpath}{_WITHIN}[{_has_any(of_answer)}]))"
                for answer, of_answer in marks.items()
            )
            cell = Cell(answers[0], CellSource.ATTRIBUTE, box, label)
            gathering.add(locator._replace(xpath=f"concat({','.join(parts)})"), at, cell)


def _has_any(classes: list[str]) -> str:
    return " or ".join(f"has-class('{name}')" for name in classes) or "false()"


def _stated(box: Box, xpath: str) -> list[str]:
    found = box.node.xpath(xpath) if isinstance(box.node, Element) else []
    return [*filter(None, map(squeeze, map(str, found)))] if isinstance(found, list) and len(found) <= _LARGEST else []


def _ways_in(outline: Outline, places: list[int], vocabulary: Vocabulary) -> Iterator[_Way]:
    """Yield each element without text that a label, the head of its column or its own class names for a field."""

    def is_label(text: str) -> bool:
        return 0 < len(text) <= LONGEST_LABEL and bool(vocabulary.of_label(text)[0, places].max() >= _NAMED)

    for heading, cell in zip(outline.headers, outline.boxes[0].children, strict=False):
        if not cell.text and cell.tag == "td" and is_label(heading):
            yield cell, Locator(Robustness.LABEL, CELL, heading_key(heading)), Label(heading, 0.9)
    for parent in (box for box in outline.boxes if box.text):
        for before, box in zip([None, *parent.children], parent.children, strict=False):
            if box.text or box.tag == RUN or not (box.children or box.attributes):
                continue
            if before and _is_marked_as_label(before) and is_label(before.text):
                xpath = f"{way_to_label(before)}/following-sibling::*[1]"
                yield box, Locator(Robustness.SCOPED_LABEL, xpath, spelling_of(before)), Label(before.text, 1)
            elif outline.is_record and box.names and vocabulary.of_icon(box.names)[0, places].max() >= _NAMED:
                yield from ((box, way, NO_LABEL) for way in locators_of(box))


def _is_marked_as_label(box: Box) -> bool:
    """After any other word, a picture is only its ornament."""
    return box.tag in ("dt", "th", "td", "label") or box.text.endswith((":", "："))
