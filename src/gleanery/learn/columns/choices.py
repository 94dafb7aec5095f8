"""Columns of what a page offers to choose from, and of the option that it marks: a size menu, an energy scale."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gleanery.learn.align.outline import Box, Outline
from gleanery.learn.columns.column import NO_LABEL, Cell, Cells, CellSource, ColumnBuilder, Label, Locator, Robustness
from gleanery.learn.columns.labels import LONGEST_LABEL, spelling_of
from gleanery.learn.columns.nodes import Nodes, locators_of, way_to_label
from gleanery.learn.meaning.language_files import language_words
from gleanery.learn.vocabulary import Vocabulary, words_of
from gleanery.page.tree import Element
from gleanery.recipe.selecting import texts_at

_NAMED = 0.8
_CLEAR = 0.7  # a label's strength
_MOST = 60  # options
_MARKED = "@aria-current or @aria-selected='true' or @aria-checked='true'"
# From a label to its menu's options. An option with no value only asks for a choice.
_OPTIONS = "/following::select[1]//option[not(@value='' or @value='-1' or @disabled or starts-with(., '-'))]"
_SELECTED = f"{_OPTIONS}[@selected]"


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
    for pairing in nodes.pairings if label.strength >= _CLEAR else ():
        if pairing.label == label and pairing.value_box in (first, first.parent):
            steps = "/.." if pairing.value_box is first else pairing.way
            yield Locator(Robustness.SCOPED_LABEL, way_to_label(pairing.label_box) + steps, pairing.spelling)


def _mark_of(box: Box) -> str:
    """Return the XPath test for its mark, or "" if it has none."""
    has, chosen = box.attributes, language_words("words")["chosen"]
    if "aria-current" in has or "true" in (has.get("aria-selected"), has.get("aria-checked")):
        return _MARKED
    names = (name for name in has.get("class", "").split() if name.replace("-", "_").isidentifier())
    return next((f"has-class('{name}')" for name in names if any(word in chosen for word in words_of(name))), "")


def gather_menus(sample: Sequence[Nodes], vocabulary: Vocabulary, gathering: ColumnBuilder, *, lists: bool) -> None:
    """A menu that is the same on every page belongs to a search, unless its form orders something."""
    found: dict[Locator, Cells] = defaultdict(dict)
    for at, nodes in enumerate(sample):
        for label, menu in _menus_in(nodes.outline, vocabulary):
            for steps in (_SELECTED, _OPTIONS)[: 1 + lists]:
                locator = Locator(Robustness.SCOPED_LABEL, way_to_label(label) + steps, spelling_of(label))
                if 0 < len(texts := [*texts_at(locator.as_rule(), nodes.outline.page, nodes.outline.node)]) <= _MOST:
                    cells = [Cell(text, CellSource.ATTRIBUTE, menu, Label(label.text, 1)) for text in texts]
                    found[locator].setdefault(at, cells)
    for locator, by_page in found.items():
        varies = len({tuple(cell.text for cell in cells) for cells in by_page.values()}) > 1
        if varies or all(_is_in_an_order(cells[0]) for cells in by_page.values()):
            add = gathering.add if (locator.xpath or "").endswith(_SELECTED) else gathering.add_item
            for at, cells in by_page.items():
                for cell in cells:
                    add(locator, at, cell)


def _menus_in(outline: Outline, vocabulary: Vocabulary) -> Iterator[tuple[Box, Box]]:
    """Yield each `select` that follows a field's label, after that label."""
    leaves = (box for box in outline.boxes if box.tag == "select" or (box.text and not box.kids))
    for label, menu in pairwise(leaves):
        if menu.tag == "select" and 0 < len(label.text) <= LONGEST_LABEL and vocabulary.strongest(label.text) >= _NAMED:
            yield label, menu


def _is_in_an_order(cell: Cell) -> bool:
    node = cell.box and cell.box.node
    return isinstance(node, Element) and node.closest("form[action*=cart i], form[class*=cart i]") is not None
