"""Columns of all the paragraphs under a heading, as one text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from gleanery.learn.align.outline import HEADING_TAGS, Box
from gleanery.learn.columns.column import Cell, Cells, CellSource, Column, Locator, Robustness
from gleanery.learn.columns.labels import Pairing
from gleanery.learn.columns.nodes import Nodes, way_to_label
from gleanery.learn.vocabulary import Vocabulary
from gleanery.recipe.xpaths import LABEL_TEST
from gleanery.schema import Field

_REST_OF_BLOCK = "/following-sibling::*"
_UP_TO_NEXT_HEADING = (
    "/following-sibling::*[self::p or self::ul or self::ol or self::pre or self::blockquote]"
    "[preceding-sibling::{tag}[1]{test}]"
)
_NOT_A_BUTTON = "[normalize-space()!=normalize-space(descendant-or-self::*[self::a or self::button])]"
_SHORTEST_PROSE = 40


def takes_prose(field: Field) -> bool:
    return field.type == "text" and not (field.many or field.pattern or field.choices)


def sections_of(sample: Sequence[Nodes], vocabulary: Vocabulary, fields: list[int]) -> Iterator[Column]:
    """`fields` has the places, in the vocabulary, of the fields that may hold prose."""
    headed: dict[tuple[str, str], dict[int, Pairing]] = defaultdict(dict)
    for at, nodes in enumerate(sample):
        for pairing in nodes.pairings:
            is_heading = pairing.label_box.tag in HEADING_TAGS and not pairing.label.follows
            if is_heading and vocabulary.of_label(pairing.label.text)[0, fields].max(initial=0) >= 0.5:
                headed[way_to_label(pairing.label_box), pairing.spelling].setdefault(at, pairing)
    for (start, spelling), pairings in headed.items():
        if 2 * sum(_is_prose(pairing.value_box) for pairing in pairings.values()) < len(pairings):
            continue
        headings = [pairing.label_box for pairing in pairings.values()]
        way = _REST_OF_BLOCK if all(map(_heads_its_block, headings)) else _UP_TO_NEXT_HEADING
        xpath = start + way.format(tag=headings[0].tag, test=LABEL_TEST)
        if any(_is_button(box) for at in pairings for box in sample[at].outline.boxes_at(xpath, spelling)):
            xpath += _NOT_A_BUTTON
        blocks = {at: boxes for at in pairings if (boxes := sample[at].outline.boxes_at(xpath, spelling))}
        if any(len(boxes) > 1 for boxes in blocks.values()):
            cells: Cells = {
                at: [Cell("\n".join(box.text for box in boxes), CellSource.NODE, boxes[0].core, pairings[at].label)]
                for at, boxes in blocks.items()
            }
            yield Column(cells, [Locator(Robustness.SCOPED_LABEL, xpath, spelling, joined=True)])


def _is_prose(box: Box) -> bool:
    """Only a paragraph goes on in its siblings. A block of another kind holds all of its value."""
    return box.tag == "pre" or (box.tag == "p" and len(box.text) >= _SHORTEST_PROSE)


def _is_button(box: Box) -> bool:
    """All its text is one link or button."""
    return any(inner.tag in ("a", "button") and inner.core is box.core for inner in box.core.upwards())


def _heads_its_block(heading: Box) -> bool:
    first, *others = heading.parent.kids if heading.parent else [heading]
    return first is heading and all(other.tag != heading.tag for other in others)
