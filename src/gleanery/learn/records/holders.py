"""Rules for the elements that hold several records with no element for each: lines of text, or a table's columns."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from gleanery.learn.align.outline import RUN, Box, Outline
from gleanery.page.tables import Table
from gleanery.page.text import text_of
from gleanery.page.tree import Element
from gleanery.recipe import Rule
from gleanery.recipe.cutting import OWN_LABEL

_FEWEST_LINES, _FEWEST_COLUMNS, _FEWEST_LABELS = 5, 3, 2
_MAX_HOLDERS = 2
_HAS_BREAKS = "[br or hr]"


def rules_for_lines(outlines: Sequence[Outline]) -> Iterator[Rule]:
    """Yield rules for the places with the most lines of loose text, or the most groups of such lines."""
    lines: Counter[str] = Counter()
    gaps: Counter[str] = Counter()
    for box in (box for outline in outlines for box in outline.boxes if len(box.kids) >= _FEWEST_LINES):
        pairs = list(pairwise(box.children))
        loose = [before for before, after in pairs if before.tag == RUN and after.tag in ("br", "hr")]
        ends = sum(after.tag == "hr" or before.tag == after.tag == "br" for before, after in pairs)
        if len(loose) > 1.5 * ends and ends > 1:
            gaps[box.shape] += ends
        if not _are_one_records_facts(loose):
            lines[box.shape] += len(loose)
    most = (shape for shape, count in lines.most_common(_MAX_HOLDERS) if count >= _FEWEST_LINES - 1)
    yield from (Rule(xpath=shape + _HAS_BREAKS, each="line") for shape in most)
    yield from (Rule(xpath=shape + _HAS_BREAKS, each="paragraph") for shape, _ in gaps.most_common(_MAX_HOLDERS))


def _are_one_records_facts(lines: Sequence[Box]) -> bool:
    def is_labelled(line: Box) -> bool:
        before = line.parent.kids[: line.parent.kids.index(line)][-1:] if line.parent and line.text else []
        return bool(OWN_LABEL.match(line.text)) or any(box.text.endswith((":", "：")) for box in before)

    return 2 * sum(map(is_labelled, lines)) > len(lines)


def turned_tables(outlines: Sequence[Outline], names_field: Callable[[str], bool]) -> list[Box]:
    """Return the tables that have the fields' labels down their first column, and so a record in each other one."""

    def is_turned(table: Element) -> bool:
        rows = [cells for cells in Table(table).grid.values() if len(set(cells)) > _FEWEST_COLUMNS]
        labels = {text for cells in rows[:30] if names_field(text := text_of(cells[0]))}
        others = (text_of(cell) for cells in rows[:3] for cell in cells[1:])
        return len(labels) >= _FEWEST_LABELS and not any(map(names_field, others))

    tables = (box for outline in outlines for box in outline.boxes if box.tag == "table" and box.text)
    return [box for box in tables if isinstance(box.node, Element) and is_turned(box.node)]
