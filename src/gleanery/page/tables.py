"""Tables as a reader sees them: a cell that spans rows or columns stands in each."""

import copy
from itertools import islice

from gleanery.page.tree import Element

_WIDEST_SPAN = 50


def cells_of(row: Element) -> list[Element]:
    return [cell for cell in row.children if isinstance(cell, Element) and cell.tag in ("td", "th")]


def grid_of(rows: list[Element]) -> list[list[Element]]:
    """For each row, the cell in each column."""
    grid: list[dict[int, Element]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        for cell in cells_of(row):
            while left in grid[top]:
                left += 1
            columns = range(left, left + _span(cell, "colspan"))
            for spanned in grid[top : top + _span(cell, "rowspan")]:
                spanned.update(dict.fromkeys(columns, cell))
    return [[cell for _, cell in sorted(row.items())] for row in grid]


def filled_row(row: Element) -> Element:
    """The row itself, or a copy that also has the cells that reach down into it."""
    earlier = (sibling for sibling in row.previous_siblings if isinstance(sibling, Element))
    above = list(islice(earlier, _WIDEST_SPAN))
    if not any(other.select_one("[rowspan]") for other in above):
        return row
    cells = list(dict.fromkeys(grid_of([*reversed(above), row])[-1]))
    if cells == cells_of(row):
        return row
    return Element("tr", dict(row.attrs), [copy.deepcopy(cell) for cell in cells])


def _span(cell: Element, attribute: str) -> int:
    stated = (cell.attr(attribute) or "").strip()
    return min(max(int(stated[:4]), 1), _WIDEST_SPAN) if stated.isdecimal() else 1
