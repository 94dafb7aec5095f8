"""Tables without rows: a grid's cells are all siblings, and only the number of its headings says where a row ends."""

from collections.abc import Callable, Iterator, Sequence

from gleanery.learn.align.outline import RUN, Box, Outline
from gleanery.learn.records.runs import Block
from gleanery.recipe import Rule

_WIDTHS = range(2, 13)
_FEWEST_ROWS = 3
_LONGEST_HEADING = 30
_MOST = 0.8


def rules_for_grids(outlines: Sequence[Outline], names_field: Callable[[str], bool]) -> Iterator[Rule]:
    grids = {(box.shape, width) for it in outlines for box in it.boxes if (width := _width_of(box, names_field))}
    for shape, width in sorted(grids):
        yield Rule(xpath=f"{shape}/*[position() > {width}][position() mod {width} = 1]", span=width)


def headings_of(block: Block, rule: Rule) -> list[str]:
    """Return the heading over each of the block's elements, if the rule is a grid's."""
    is_row = f"[position() > {rule.span}]" in (rule.xpath or "")
    return [cell.text for cell in block[0].parent.children[: rule.span]] if is_row and block[0].parent else []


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
