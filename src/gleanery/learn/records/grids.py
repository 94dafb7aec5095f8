"""Records that only the number of headings divides: a grid with no rows, and a table with two records in each."""

from collections.abc import Callable, Iterator, Sequence

from gleanery.learn.align.outline import RUN, Box, Outline
from gleanery.learn.records.runs import Block
from gleanery.page.text import squeeze
from gleanery.recipe import Rule

_WIDTHS = range(2, 13)
_FEWEST_ROWS = 3
_LONGEST_HEADING = 30
_MOST = 0.8


def rules_for_grids(outlines: Sequence[Outline], names_field: Callable[[str], bool]) -> Iterator[Rule]:
    grids = {(box.shape, width) for it in outlines for box in it.boxes if (width := _width_of(box, names_field))}
    for shape, width in sorted(grids):
        yield Rule(xpath=f"{shape}/*[position() > {width}][position() mod {width} = 1]", span=width)


def doubled_tables(outlines: Sequence[Outline]) -> dict[Box, Rule]:
    """Return each table whose headings come again side by side, with the rule for its records."""
    tables = ((box, _repeated_headings(box)) for it in outlines for box in it.boxes if box.tag == "table")
    return {
        table: Rule(xpath=f"{table.shape}/tbody/tr/td[position() mod {len(headings)} = 1]", span=len(headings))
        for table, headings in tables
        if headings
    }


def _repeated_headings(table: Box) -> list[str]:
    first = table.node.select_one("tr")
    headings = [squeeze(cell.text) for cell in first.select("th")] if first else []
    width = len(set(headings))
    return (
        headings[:width]
        if 1 < width < len(headings) and headings == headings[:width] * (len(headings) // width)
        else []
    )


def headings_of(block: Block, rule: Rule) -> list[str]:
    """Return the heading over each of the block's elements, if the rule is one of these."""
    start = block[0]
    if start.tag == "td":
        return next((_repeated_headings(box) for box in start.upwards() if box.tag == "table"), [])
    is_row = f"[position() > {rule.span}]" in (rule.xpath or "")
    return [cell.text for cell in start.parent.children[: rule.span]] if is_row and start.parent else []


def _width_of(grid: Box, names_field: Callable[[str], bool]) -> int:
    """Return how many headings the box's cells start with, or 0 if it is no such grid."""
    cells = grid.children
    if len(cells) <= 2 * _FEWEST_ROWS or not all(map(_may_be_heading, cells[:2])) or grid.tag in ("dl", "ul", "ol"):
        return 0
    for width in _WIDTHS:
        headings, rest = cells[:width], cells[width:]
        if len(rest) < _FEWEST_ROWS * width or not all(map(_may_be_heading, headings)):
            break
        looks = [(cell.step, any(map(str.isdigit, cell.text))) for cell in rest]
        alike = sum(look == below for look, below in zip(looks, looks[width:], strict=False))
        is_regular = not len(rest) % width and len(set(looks[:width])) > 1 and alike >= _MOST * len(looks[width:])
        if is_regular and all(cell.tag != RUN for cell in rest) and sum(names_field(it.text) for it in headings) > 1:
            return width
    return 0


def _may_be_heading(cell: Box) -> bool:
    is_short = cell.leaves <= 1 and len(cell.text) <= _LONGEST_HEADING
    return cell.tag != RUN and is_short and not any(map(str.isdigit, cell.text))
