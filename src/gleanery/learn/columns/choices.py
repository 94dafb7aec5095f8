"""Columns of what a page offers to choose from, and of the option that it marks: a size menu, an energy scale."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gleanery.learn.align.outline import RUN, Box, Outline
from gleanery.learn.columns.column import NO_LABEL, Cell, CellSource, ColumnBuilder, Label, Locator, Robustness
from gleanery.learn.columns.labels import LONGEST_LABEL, spelling_of
from gleanery.learn.columns.nodes import Nodes, locators_of, way_to_label
from gleanery.learn.meaning.language_files import language_words
from gleanery.learn.vocabulary import Vocabulary, words_of
from gleanery.page.text import squeeze
from gleanery.page.tree import Element
from gleanery.recipe.xpaths import compile_xpath

_NAMED = 0.8
_MAX_OPTIONS = 60
_MARKED = "@aria-current or @aria-selected='true' or @aria-checked='true'"
# From the label to the texts of its control's options. An option with no value only asks for a choice.
_OPTIONS = "/following::select[1]//option[not(@value='' or @value='-1' or @disabled or starts-with(., '-'))]"
_SWATCHES = "/following::*[1]//*[not(normalize-space())]/@title"


def gather_marked(nodes: Nodes, at: int, gathering: ColumnBuilder) -> None:
    """Of like siblings, the one that is marked as chosen has the label of them all."""
    for box in nodes.outline.boxes:
        if not (box.attributes and box.parent and 0 < len(box.text) <= LONGEST_LABEL and (test := _mark_of(box))):
            continue
        options = [kid for kid in box.parent.kids if kid.tag == box.tag]
        if len(options) > 1 and sum(_mark_of(option) == test for option in options) == 1:
            cell = Cell(box.text, CellSource.NODE, box.core, nodes.labels.get(options[0].core, NO_LABEL))
            for way in (*locators_of(box.parent), *_by_label(options[0], cell.label, nodes)):
                gathering.add(way._replace(xpath=f"{way.xpath}/{box.tag}[{test}]"), at, cell)


def _by_label(first: Box, label: Label, nodes: Nodes) -> Iterator[Locator]:
    """Yield the way to the options' parent from the label that stands before the first of them."""
    for pairing in nodes.pairings if label.strength == 1 else ():
        if pairing.value_box is first:
            yield Locator(Robustness.SCOPED_LABEL, f"{way_to_label(pairing.label_box)}/..", pairing.spelling)


def _mark_of(box: Box) -> str:
    """Return the XPath test for its mark, or "" if it has none."""
    has, chosen = box.attributes, language_words("words")["chosen"]
    if "aria-current" in has or "true" in (has.get("aria-selected"), has.get("aria-checked")):
        return _MARKED
    names = (name for name in has.get("class", "").split() if name.replace("-", "_").isidentifier())
    return next((f"has-class('{name}')" for name in names if any(word in chosen for word in words_of(name))), "")


def gather_controls(sample: Sequence[Nodes], vocabulary: Vocabulary, gathering: ColumnBuilder, *, lists: bool) -> None:
    """A menu that is the same on every page belongs to a search, unless its form orders something."""
    found: dict[tuple[Locator, bool], dict[int, list[Cell]]] = defaultdict(dict)
    for at, nodes in enumerate(sample):
        for label, control, way in _controls_in(nodes.outline, vocabulary):
            ways = [(f"{way}[@selected]", False)] * (way == _OPTIONS) + [(way, True)] * lists
            for steps, is_list in ways:
                locator = Locator(Robustness.SCOPED_LABEL, way_to_label(label) + steps, spelling_of(label))
                texts = _texts_at(locator, nodes.outline)
                if 0 < len(texts) <= _MAX_OPTIONS:
                    cells = [Cell(text, CellSource.ATTRIBUTE, control, Label(label.text, 1)) for text in texts]
                    found[locator, is_list].setdefault(at, cells)
    for (locator, is_list), by_page in found.items():
        varies = len({tuple(cell.text for cell in cells) for cells in by_page.values()}) > 1
        if varies or all(_is_in_an_order(cells[0]) for cells in by_page.values()):
            for at, cells in by_page.items():
                for cell in cells:
                    (gathering.add_item if is_list else gathering.add)(locator, at, cell)


def _controls_in(outline: Outline, vocabulary: Vocabulary) -> Iterator[tuple[Box, Box, str]]:
    """Yield each field's label that a control follows, with the control and the way to its options."""
    leaves = (box for box in outline.boxes if box.tag == "select" or (not box.kids and (box.text or _is_swatch(box))))
    for label, control in pairwise(leaves):
        if not control.text and 0 < len(label.text) <= LONGEST_LABEL and vocabulary.strongest(label.text) >= _NAMED:
            yield label.core if label.tag == RUN else label, control, _OPTIONS if control.tag == "select" else _SWATCHES


def _is_swatch(box: Box) -> bool:
    style = box.attributes.get("style", "")
    return "title" in box.attributes and ("background" in style or "swatch" in box.names or "color" in box.names)


def _texts_at(locator: Locator, outline: Outline) -> list[str]:
    found = compile_xpath(locator.xpath or "")(outline.node, locator.label or "")
    texts = (each if isinstance(each, str) else each.text for each in found) if isinstance(found, list) else ()
    return [*filter(None, map(squeeze, texts))]


def _is_in_an_order(cell: Cell) -> bool:
    node = cell.box and cell.box.node
    return isinstance(node, Element) and node.closest("form[action*=cart i], form[class*=cart i]") is not None
