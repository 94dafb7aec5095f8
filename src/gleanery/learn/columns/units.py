"""The unit of a bare number, where it has a node of its own after the number's: `<td>850</td><td>万円</td>`."""

import re

from gleanery.learn.columns.column import Cell, CellSource, Column
from gleanery.values import find

_BARE_NUMBER = re.compile(r"\d[\d.,]*")
_LONGEST_UNIT = 12


def unit_after(cell: Cell) -> str:
    """Return the next node's text, if that makes an amount of money or an area of the cell's number."""
    if cell.source != CellSource.NODE or not cell.box or not _BARE_NUMBER.fullmatch(cell.text):
        return ""
    box = cell.box.wrapper
    kids = box.parent.kids if box.parent else []
    unit = next((kid.text for kid in kids if kid.order == box.end), "")
    if not unit or len(unit) > _LONGEST_UNIT or unit[0].isdigit():
        return ""
    readings = (find(type, f"1 {unit}") for type in ("money", "area"))
    return unit * any(found and found.marked and found.start == 0 < found.end - 1 for found in readings)


def shared_unit(column: Column) -> str:
    first = unit_after(column.first)
    return first if first and all(unit_after(cells[0]) == first for cells in column.cells.values()) else ""
