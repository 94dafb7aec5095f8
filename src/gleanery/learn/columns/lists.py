"""Columns that hold several nodes on a page."""

import re
from collections.abc import Iterator

from gleanery.learn.align.outline import HEADING_TAGS, RUN, Box
from gleanery.learn.columns.column import ColumnBuilder, Locator, Robustness
from gleanery.learn.columns.nodes import Nodes, is_named, way_to_label
from gleanery.learn.vocabulary import Vocabulary
from gleanery.recipe.xpaths import LABEL_TEST, START_TEST

_ITEM_TAGS = frozenset({"li", "p", "a", "tr", "img"})
_LEVELS_UP = 4
_LARGEST_LIST = 400
_LONGEST_HEADING = 80
# The number in "Reviews (12)" or "Parts for 4 people" differs from page to page.
_BEFORE_COUNT = re.compile(r"(\D{3,}?) ?[(（]?\d")
_UNDER_LABEL = {
    "/following-sibling::*[1]//a": Robustness.SCOPED_LABEL,
    "/following-sibling::a": Robustness.SCOPED_LABEL,
    "/following-sibling::span": Robustness.SCOPED_LABEL,
    "/following-sibling::dd[preceding-sibling::{tag}[1]{test}]": Robustness.SCOPED_LABEL,
    "/following-sibling::*[preceding-sibling::{tag}[1]{test}]//li": Robustness.SCOPED_LABEL,
    "/following-sibling::*[preceding-sibling::{tag}[1]{test}]//li[not(.//li)]": Robustness.SCOPED_LABEL,
    "/following-sibling::*[preceding-sibling::{tag}[1]{test}]//dt[not(ancestor::dd)]": Robustness.SCOPED_LABEL,
    "/following-sibling::*[preceding-sibling::{tag}[1]{test}]//tr": Robustness.SCOPED_LABEL,
    "[@rowspan]/../../tr[(.|preceding-sibling::tr)[th][last()]/th{test}]/td": Robustness.SCOPED_LABEL,
    "/following-sibling::p[preceding-sibling::{tag}[1]{test}]": Robustness.SCOPED_LABEL,
    "/following-sibling::*[1]//*[self::h3 or self::h4 or self::h5]": Robustness.SCOPED_LABEL,
    "/following-sibling::*[1]/*": Robustness.STEADY_TEXT,
    # These stop at the first list, where another page may have several; or do not stop at all.
    "/following-sibling::*[1]//li": Robustness.NEIGHBOUR,
    "/following-sibling::*//li": Robustness.NEIGHBOUR,
    "/following::ul[1]/li": Robustness.NEIGHBOUR,
    "/following::ol[1]/li": Robustness.NEIGHBOUR,
    "/ancestor::*[.//li][1]//li": Robustness.NEIGHBOUR,
}


def gather_lists(nodes: Nodes, at: int, vocabulary: Vocabulary, many: list[int], gathering: ColumnBuilder) -> None:
    """`many` has the places, in the vocabulary, of the fields that hold lists."""
    outline = nodes.outline
    for box in outline.boxes:
        if box.text and box.tag != RUN and len(box.text) < 3000:
            for locator in item_locators(box):
                gathering.add_item(locator, at, nodes.cells[box])
    labels = {
        (way_to_label(box).replace(LABEL_TEST, test), box.tag, test, spelling)
        for box, test, spelling in _headings(nodes)
        if len(spelling) < _LONGEST_HEADING and vocabulary.of_label(box.text.partition("\n")[0])[0, many].max() >= 0.5
    }
    for start, tag, test, spelling in sorted(labels):
        for way, hold in _UNDER_LABEL.items():
            xpath = start + way.format(tag="*" if tag == RUN else tag, test=test)
            for item in outline.boxes_at(xpath, spelling):
                gathering.add_item(Locator(hold, xpath, spelling), at, nodes.cells[item])


def _headings(nodes: Nodes) -> Iterator[tuple[Box, str, str]]:
    """Each box that may head a list, with the XPath test and the label that find it."""
    for pairing in nodes.pairings:
        if not pairing.label.follows:
            yield pairing.label_box, LABEL_TEST, pairing.spelling
    for box in nodes.outline.boxes:
        is_heading = box.tag in HEADING_TAGS or (box.tag == "p" and box.core.tag in ("b", "strong"))
        if is_heading and (counted := _BEFORE_COUNT.match(box.text)):
            yield box, START_TEST, counted[1]


def item_locators(box: Box) -> Iterator[Locator]:
    """The ways to the lists that a box may be an item of."""
    if box.is_anchor or not (parent := box.parent):
        return
    yield Locator(Robustness.NEIGHBOUR, box.shape)
    yield Locator(Robustness.NAME if parent.is_anchor else Robustness.INDEX, f"{parent.path}/{box.tag}")
    if box.tag == "td":
        yield Locator(Robustness.NEIGHBOUR, f"{box.shape}[{box.index}]")
    steps = [box.step] if is_named(box) else []
    if steps:
        yield Locator(Robustness.SCOPED_NAME, f"{'.' if box.path[0] == '.' else ''}//{box.step}")
    if box.tag in _ITEM_TAGS:
        steps.append(box.tag)
    above: Box | None = parent
    levels = 0
    while steps and above and above.leaves <= _LARGEST_LIST and levels < _LEVELS_UP:
        if above.is_anchor or len(above.kids) > 1:
            levels += 1
            for step in steps:
                yield Locator(Robustness.SCOPED_NAME if above.is_anchor else Robustness.INDEX, f"{above.path}//{step}")
        above = above.parent
