"""Tables as a reader sees them: a cell that spans rows or columns stands in each, under its column's heading."""

import copy
import re
from functools import cached_property, lru_cache
from itertools import pairwise

from gleanery.page.text import text_of
from gleanery.page.tree import Element

_WIDEST_SPAN = 50
_MAX_HEADER_ROWS = 3
_LONGEST_HEADING = 50
_ROWS_COMPARED = 8
_DITTO = ("〃", "同上", "″", "Ditto", "ditto", "Idem", "idem")
_NUMBERED_WORD = re.compile(r"[^\W\d]+ ?\d\d?")
_WORD = re.compile(r"[\w#%/／・]+")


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


class Table:
    """`grid` has each row's cell in each column, without the rows of tables within this one.

    A ditto mark stands for the cell above it.
    """

    def __init__(self, table: Element) -> None:
        parts = [part for part in table.children if isinstance(part, Element)]
        sections = ([row for row in part.children if isinstance(row, Element) and row.tag == "tr"] for part in parts)
        self.grid = {row: cells for rows in sections for row, cells in zip(rows, grid_of(rows), strict=True)}
        text = table.text
        for above, cells in pairwise(self.grid.values()) if any(mark in text for mark in _DITTO) else ():
            for at, (over, own) in enumerate(zip(above, cells, strict=False)):
                cells[at] = over if own.text.strip() in _DITTO else own

    @cached_property
    def header_rows(self) -> list[Element]:
        """The rows at the top that name the columns. A row of one cell is a caption."""
        rows = [row for row, cells in self.grid.items() if len(set(cells)) > 1]
        header: list[Element] = []
        for row in rows[: min(_MAX_HEADER_ROWS, len(rows) - 1)]:
            is_in_head = isinstance(row.parent, Element) and row.parent.tag == "thead"
            tags = {cell.tag for cell in cells_of(row) if cell.text.strip()}
            if not is_in_head and tags != {"th"}:
                break
            header.append(row)
        others = [self.grid[row] for row in rows[1 : 1 + _ROWS_COMPARED]]
        return header or (rows[:1] if len(others) > 1 and _reads_as_header(self.grid[rows[0]], others) else [])

    @cached_property
    def heading_cells(self) -> list[list[Element]]:
        """For each column, its cells in the header rows, from the top."""
        header = [self.grid[row] for row in self.header_rows]
        return [
            list(dict.fromkeys(cells[at] for cells in header if at < len(cells)))
            for at in range(max(map(len, header), default=0))
        ]

    @cached_property
    def headings(self) -> list[str]:
        return [*map(heading_key, self.heading_texts)]

    @cached_property
    def heading_texts(self) -> list[str]:
        return [" ".join(map(text_of, cells)) for cells in self.heading_cells]


def table_of(row: Element) -> Table | None:
    table = row.parent and row.parent.parent
    return _table(table) if row.tag == "tr" and isinstance(table, Element) and table.tag == "table" else None


_table = lru_cache(maxsize=16)(Table)


def heading_key(text: str) -> str:
    """Return the words by which a rule knows a column. Marks are left out, as a sorted column has an arrow."""
    return " ".join(_WORD.findall(text))


def cell_under(node: Element, heading: str) -> list[Element]:
    """The cell of this row in the column with that heading, if there is one."""
    table = table_of(node)
    return table.grid[node][table.headings.index(heading) :][:1] if table and heading in table.headings else []


def column_heading(node: Element) -> list[Element]:
    """The heading of the column that the node stands in, if there is one."""
    if (cell := node.closest("td, th")) and isinstance(row := cell.parent, Element) and (table := table_of(row)):
        at = table.grid[row].index(cell) if cell in table.grid[row] else len(table.heading_cells)
        return [cells[-1] for cells in table.heading_cells[at : at + 1]]
    return []


def row_heading(node: Element) -> list[Element]:
    """The first cell of the row that the node stands in, unless that is its own."""
    if (cell := node.closest("td, th")) and isinstance(row := cell.parent, Element) and (table := table_of(row)):
        return [first for first in table.grid[row][:1] if first != cell]
    return []


def filled_row(row: Element) -> Element:
    """The row itself, or a copy that also has the cells that reach down into it."""
    table = table_of(row)
    cells = list(dict.fromkeys(table.grid[row])) if table else []
    if all(cell.parent == row for cell in cells):
        return row
    return Element("tr", dict(row.attrs), [copy.deepcopy(cell) for cell in cells])


def _reads_as_header(first: list[Element], others: list[list[Element]]) -> bool:
    """Whether a row of plain cells has short words above numbers or links, or is alone in being bold."""
    texts = [text_of(cell) for cell in first]
    columns = [[row[at] for row in others if at < len(row)] for at in range(len(first))]
    numbered = [text for text in texts if _has_digit(text)]
    # "Score 1" and "Score 2" are headings, but a lone "Flat 2" is a value.
    is_series = len(numbered) > 1 and all(map(_NUMBERED_WORD.fullmatch, numbered))
    if sum(map(bool, texts)) < 2 or any(len(text) > _LONGEST_HEADING for text in texts) or (numbered and not is_series):
        return False
    if any(text and text in map(text_of, column) for text, column in zip(texts, columns, strict=True)):
        return False

    def is_bold(row: list[Element]) -> bool:
        return all(cell.select_one("b, strong") for cell in row if cell.text.strip())

    return (is_bold(first) and not is_bold(others[-1])) or any(
        len(others) > 2
        and 5
        * sum(_has_digit(below.text) or bool(below.select_one("a") and not cell.select_one("a")) for below in column)
        >= 4 * len(others)
        for cell, text, column in zip(first, texts, columns, strict=True)
        if text[:1].isalpha() and text not in numbered
    )


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _span(cell: Element, attribute: str) -> int:
    stated = (cell.attr(attribute) or "").strip()
    return min(max(int(stated[:4]), 1), _WIDEST_SPAN) if stated.isdecimal() else 1
