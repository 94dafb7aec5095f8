"""A menu or a price list often has parts in other markup, such as cards for the dishes and lines for the drinks."""

from collections.abc import Sequence
from statistics import fmean

from gleanery.learn.align.outline import RUN
from gleanery.learn.features.sample import find_value
from gleanery.learn.records.blocks import BlockKind, boxes_in, text_in
from gleanery.learn.records.headings import headings_over
from gleanery.learn.records.runs import Block
from gleanery.schema import Field
from gleanery.values import Format

_PROBES = 8
_FEWEST = 3
_MOST = 0.7
_LONGEST_LINE = 80


def is_price_list(kind: BlockKind, record: Field, language: str) -> bool:
    """Whether the schema asks for a price and the blocks show one. Blocks that link to pages may only advertise."""
    if len(kind.all) < _FEWEST or all(field.type != "money" for field in record.fields.values()):
        return False

    def is_item(block: Block) -> bool:
        boxes = (*block[0].upwards(), *block)
        if any(box.tag == "a" for box in boxes) or any(
            box.node.select_one("a[href]") for box in block if box.tag != RUN
        ):
            return False
        prices = (find_value("money", line[-_LONGEST_LINE:], Format(language)) for line in text_in(block).split("\n"))
        return any(price and price.marked for price in prices)

    return fmean(is_item(block) for _, block in kind.spread(_PROBES)) >= _MOST


def adds_records(kind: BlockKind, others: Sequence[BlockKind]) -> bool:
    """Whether its blocks stand beside those of the other kinds, and show things that those don't."""
    if any(_overlaps(kind, other) or _overlaps(other, kind) for other in others):
        return False
    if _has_headings(kind) and any(map(_has_headings, others)):  # tables of the same things would share theirs
        return False
    known = {text for other in others for _, block in other.all for text in _texts_in(block)}
    return fmean(next(iter(_texts_in(block)), "") not in known for _, block in kind.all) >= _MOST


def _has_headings(kind: BlockKind) -> bool:
    return bool(headings_over(kind.all[0][1][0]))


def _texts_in(block: Block) -> list[str]:
    return [box.text for box in boxes_in(block) if box.text and not box.kids]


def _overlaps(outer: BlockKind, inner: BlockKind) -> bool:
    return any(inner.holding[box] for box in outer.members)
