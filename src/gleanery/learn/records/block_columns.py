"""Columns that only the blocks of a list show to be there: whole titles, first links, and paths of bare tags."""

from collections import Counter
from collections.abc import Iterator, Sequence

from gleanery.learn.align.outline import HEADING_TAGS
from gleanery.learn.columns import Cell, CellSource, Column, Locator, Nodes, Robustness
from gleanery.learn.columns.column import NO_LABEL, ColumnBuilder
from gleanery.learn.columns.nodes import is_named, locators_of
from gleanery.learn.normalise import SHORTENED, plain
from gleanery.page.scripted_links import ADDRESS
from gleanery.page.text import squeeze


def from_attributes(sample: Sequence[Nodes]) -> list[Column]:
    """Captions that spell out a shortened text, and the block's first link."""
    builder, useful = ColumnBuilder(), set()
    is_shortened = any(box.text.endswith(SHORTENED) for nodes in sample for box in nodes.outline.boxes)
    for at, nodes in enumerate(sample):
        boxes = nodes.outline.boxes
        cut = (plain(box.text.rstrip(".… ")) for box in boxes if not box.kids and box.text.endswith(SHORTENED))
        starts = tuple(filter(None, cut))
        for box in boxes:
            for name in ("title", "alt", "aria-label") if is_shortened else ():
                if text := squeeze(box.attributes.get(name, "")):
                    cell = Cell(text, CellSource.ATTRIBUTE, box, nodes.labels.get(box.core, NO_LABEL), name)
                    if plain(text).startswith(starts) and not text.endswith(SHORTENED):
                        useful.add(cell)
                    for locator in locators_of(box):
                        builder.add(locator._replace(xpath=f"{locator.xpath}/@{name}"), at, cell)
            for name in ("href", ADDRESS):
                if href := box.attributes.get(name, "").strip():
                    useful.add(cell := Cell(href, CellSource.ATTRIBUTE, box, names="href"))
                    builder.add(Locator(Robustness.INDEX, f"descendant-or-self::*/@{name}"), at, cell)
    return [
        column
        for column in builder.columns()
        if len(set(column.texts)) > 1 and any(cell in useful for (cell,) in column.cells.values())
    ]


def by_tags(columns: list[Column], sample: Sequence[Nodes]) -> Iterator[Column]:
    """Columns by paths of bare tags, for a place whose classes differ from block to block."""
    builder = ColumnBuilder()
    for at, nodes in enumerate(sample):
        root = nodes.outline.boxes[0]
        paths, counts = {root: "."}, Counter(box.tag for box in nodes.outline.boxes)
        for parent in nodes.outline.boxes if root.tag != "tr" else ():
            seen: Counter[str] = Counter()
            start = f"{paths[parent]}/"
            for box in parent.children:
                seen[box.tag] += 1
                paths[box] = f"{start}{box.tag}[{seen[box.tag]}]"
                if box.tag in HEADING_TAGS and counts[box.tag] == 1:  # a badge over it must not shift what follows
                    paths[box], start, seen = f".//{box.tag}", f".//{box.tag}/following-sibling::", Counter()
                if box.text and box.leaves <= 2:
                    builder.add(Locator(Robustness.INDEX, paths[box]), at, nodes.cells[box])
    known = {tuple(cells[0] for cells in column.cells.values()) for column in columns}
    for column in builder.columns():
        cells = tuple(cells[0] for cells in column.cells.values())
        is_one_place = len({cell.box.depth for cell in cells if cell.box}) == 1
        is_common = len(cells) > 0.9 * len(sample) and len(set(column.texts)) > 1
        if cells not in known and is_one_place and is_common and not _has_neighbours_places(cells):
            yield column


def _has_neighbours_places(cells: Sequence[Cell]) -> bool:
    """Whether its class in some blocks is that of a neighbour in others, as where a former price may come first."""
    boxes = [cell.box.wrapper for cell in cells if cell.box]
    steps = {box.step for box in boxes if is_named(box)}
    return any(kid.step in steps - {box.step} for box in boxes if box.parent for kid in box.parent.kids)
