"""Finds the list that pages are mainly about, before there is any schema."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from statistics import mean, median
from typing import NamedTuple

from gleanery.learn.align.outline import HEADING_TAGS, Box, Outline, names_of
from gleanery.learn.features.context import marks_in
from gleanery.learn.records.blocks import BlockKind, boxes_in, find_kinds
from gleanery.learn.suggest.fields import Proposals, fields_of_blocks
from gleanery.page.tables import Table, table_of
from gleanery.page.text import text_of
from gleanery.page.tree import Element
from gleanery.recipe.selecting import record_node
from gleanery.schema import Field
from gleanery.values import Format

_USUAL_FIELDS = 5
_MIN_BLOCKS = 3
_BLOCKS_COMPARED = 12
_ROWS_READ = 50
_LONG_TEXT = 150  # beyond this a text counts less, so that a page's prose doesn't outweigh its list
_LARGEST_BLOCK = 6  # times the median
_DOUBTFUL_WEIGHT = 0.15
_BOILERPLATE_TAGS = frozenset({"nav", "footer", "aside", "dialog", "head", "select"})


class MainList(NamedTuple):
    kind: BlockKind
    dominance: float
    """From 0 to 1: how much of its pages it takes up, and how much its blocks look like records."""


def main_list(outlines: Sequence[Outline]) -> MainList | None:
    """The outlines must be aligned."""
    sizes = {box: size for outline in outlines for box, size in _content_sizes(outline).items()}
    total = sum(sizes[outline.boxes[0]] for outline in outlines) or 1
    found = [
        MainList(kind, _size_of(kind, sizes) / total * _regularity(kind))
        for kind in find_kinds(outlines, _USUAL_FIELDS, lambda box: False)
        if len(kind.all) >= _MIN_BLOCKS * len(kind.blocks) and 2 * len(kind.blocks) >= len(outlines)
    ]
    return max(found, key=lambda each: each.dominance, default=None)


def fields_of_list(kind: BlockKind, outlines: Sequence[Outline], language: str) -> dict[str, Field]:
    """Propose a field for each column of a table with headings, or else from what the blocks show."""
    starts = [(at, block[0].node) for at, block in kind.spread(_BLOCKS_COMPARED) if isinstance(block[0].node, Element)]
    if (table := _table_with_headings(starts[0][1])) is None:
        others = {box.node for box in kind.starts if isinstance(box.node, Element)}
        blocks = [Outline(outlines[at].page, record_node(start, kind.rule.span, others)) for at, start in starts]
        return fields_of_blocks(blocks, language)
    rows = [cells for row, cells in table.grid.items() if row not in table.header_rows and len(set(cells)) > 1]
    proposals = Proposals(Format(language))
    for at, heading in enumerate(table.headings):
        if texts := [text for cells in rows[:_ROWS_READ] if at < len(cells) and (text := text_of(cells[at]))]:
            proposals.add(heading, texts)
    return proposals.fields


def _table_with_headings(row: object) -> Table | None:
    table = table_of(row) if isinstance(row, Element) else None
    return table if table and sum(map(bool, table.headings)) > 1 else None


def _size_of(kind: BlockKind, sizes: dict[Box, float]) -> float:
    """Leave out a block that is far larger than the rest: it is the page's own record, marked up as its neighbours."""
    each = [sum(sizes.get(box, 0) for box in block) for _, block in kind.all if kind.holding[block[0]] == 1]
    return sum(size for size in each if size <= _LARGEST_BLOCK * median(each)) if each else 0


def _content_sizes(outline: Outline) -> dict[Box, float]:
    """Measure the text in each box. Menus and footers don't count, and what is only named like them counts little."""
    root, sizes = outline.boxes[0], dict.fromkeys(outline.boxes, 0.0)
    weights: dict[Box | None, float] = {None: 1}
    for box in outline.boxes:
        # What a block around much of the page is called says nothing of its content.
        is_named_so = 3 * box.leaves < root.leaves and marks_in(names_of(box))
        weight = 0 if box.tag in _BOILERPLATE_TAGS else _DOUBTFUL_WEIGHT if is_named_so else 1
        weights[box] = min(weight, weights.get(box.parent, 1))
    for box in reversed(outline.boxes):
        sizes[box] += 0 if box.kids else weights[box] * min(len(box.text), _LONG_TEXT + len(box.text) / 4)
        if box.parent:
            sizes[box.parent] += sizes[box]
    return sizes


def _regularity(kind: BlockKind) -> float:
    """Rate how far the blocks have several values each, in the same places. Rows of a label and a value rate low."""
    blocks = [block for _, block in kind.spread(_BLOCKS_COMPARED)]
    if _table_with_headings(blocks[0][0].node) and kind.rule.span == 1:
        return 1.0
    leaves = [[box for box in boxes_in(block) if box.text and not box.kids] for block in blocks]
    builds = [{_place_of(box, block) for box in own} for block, own in zip(blocks, leaves, strict=True)]
    counts = Counter(place for build in builds for place in build)
    usual = {place for place, count in counts.items() if 3 * count >= 2 * len(blocks)}
    likeness = mean(len(build & usual) / (len(build | usual) or 1) for build in builds)
    labelled = mean(bool(own) and _is_label(own[0], block) for block, own in zip(blocks, leaves, strict=True))
    linked = mean(any(box.tag == "a" for box in boxes_in(block)) for block in blocks)
    return likeness**0.5 * min(1, (len(usual) + linked - 1) / 2.5) * (1 - 0.8 * labelled) if usual else 0.0


def _place_of(leaf: Box, block: tuple[Box, ...]) -> tuple[object, ...]:
    """Name the leaf's place in its block by the tags that lead to it, and by which cell of a row it is in."""
    steps: list[object] = []
    for box in leaf.upwards():
        if box in block:
            return (*steps, min(block.index(box), 2))
        is_cell = box.tag == "td" and box.parent is not None
        steps.append(box.parent.children.index(box) if is_cell and box.parent else box.step)
    return tuple(steps)


def _is_label(leaf: Box, block: tuple[Box, ...]) -> bool:
    """Tell whether the block's first text only names the rest: a label of a value, or the heading of some prose."""
    around = {box.tag for box in islice(leaf.upwards(), 3)}
    is_term = bool(around & {"th", "dt"}) or leaf.text.endswith((":", "："))
    prose = sum(len(box.text) for box in boxes_in(block) if box.tag in ("p", "pre", "li") and not box.attributes)
    is_section = bool(around & HEADING_TAGS) and "a" not in around and 2 * prose > sum(len(box.text) for box in block)
    return is_section or (is_term and sum(box.leaves for box in block) < 4)
