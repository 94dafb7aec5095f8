"""How well a column's boxes make up one whole list."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from gleanery.learn.columns import Column, Source
from gleanery.learn.outline import Box
from gleanery.learn.surroundings import Mark, Surroundings

LIST_TRAITS = ("twins_left", "odd_items", "heading_items", "hidden_items", "rest_of_items", "rest_of_block")

_STRESSED = frozenset({"h2", "h3", "h4", "h5", "b", "strong", "th"})
_MOST_PAGES = 6
_DEEPEST_IN_ITEM = 4


def list_traits(column: Column, sample: Sequence[Surroundings]) -> tuple[float, ...]:
    """Each is a share, on the column's worst page. 0 is best."""
    source = column.first.source
    if not column.is_list or source not in (Source.NODE, Source.ATTRIBUTE):
        return (0,) * len(LIST_TRAITS)
    pages = [([cell.box.wrapper for cell in cells if cell.box], sample[at]) for at, cells in column.cells.items()]
    of_kinds = map(max, zip(*(_of_kinds(*page) for page in pages), strict=True))
    if source == Source.ATTRIBUTE:
        return *of_kinds, 0, 0, 0
    return *of_kinds, *map(max, zip(*(_of_text(*page) for page in pages[:_MOST_PAGES]), strict=True))


def _of_kinds(boxes: list[Box], around: Surroundings) -> tuple[float, float, float]:
    """The boxes of its items' kind that it leaves out, the items of another kind, and those that are headings."""
    usual, count = Counter(box.shape for box in boxes).most_common(1)[0]
    headings = sum(map(_is_heading, boxes))
    return max(0, 1 - count / max(1, around.twins[usual])), 1 - count / len(boxes), headings / len(boxes)


def _is_heading(box: Box) -> bool:
    heads_a_list = bool(box.kids) and box.kids[-1].tag in ("ul", "ol")
    return heads_a_list or box.core.tag in _STRESSED or box.text.endswith((":", "："))


def _of_text(boxes: list[Box], around: Surroundings) -> tuple[float, float, float]:
    """The items that are hidden where others are not, and the text that it leaves out: of its items, of their block."""
    hidden = sum(bool(around.place(box).marks & Mark.HIDDEN.value) for box in boxes) / len(boxes)
    holding = Counter(outer for box in boxes for outer in box.upwards())
    block = next(outer for outer in boxes[0].upwards() if holding[outer] == len(boxes))
    rests = [1 - len(box.text) / len(_item_of(box, holding, block).text) for box in boxes]
    length = sum(len(box.text) + 1 for box in boxes)
    return hidden % 1, sum(rests) / len(rests), 1 - length / max(length, len(block.text))


def _item_of(box: Box, holding: Counter[Box], block: Box) -> Box:
    """The `li` that it is a part of, or else all around it that holds no other item."""
    item = box
    for outer in islice(box.upwards(), _DEEPEST_IN_ITEM):
        if outer.tag == "li":
            return outer if len(outer.text) >= len(box.text) else box
        if holding[outer] == 1 < holding[block] and len(outer.text) > len(item.text):
            item = outer
    return item
