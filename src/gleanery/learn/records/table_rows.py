"""Rules for the rows of tables: of one table, or of all that have the same headings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from gleanery.learn.align.outline import Box, Outline
from gleanery.page.tables import Table, cells_of, table_of
from gleanery.page.tree import Element
from gleanery.recipe import Rule

_MAX_GROUPS = 12
_HEADINGS_IN_RULE = 2
_WITH_HEADINGS = "table[*/tr"
NOT_ONE_WIDE_CELL = "[*[2] or not(*/@colspan)]"


def predicates_for_rows(rows: Sequence[Element]) -> str:
    """XPath predicates that leave out the headers and dividers among these rows. Other elements need none."""
    if any(row.tag != "tr" for row in rows):
        return ""
    headers = sum(not row.select_one("td") for row in rows)
    dividers = sum(bool(row.select_one(":scope > [colspan]")) for row in rows)
    return "[td]" * (0 < headers < len(rows)) + "[not(*[@colspan])]" * (0 < 3 * dividers < len(rows))


def rules_for_tables(outlines: Sequence[Outline], names_field: Callable[[str], bool]) -> Iterator[Rule]:
    """A rule asks for the first heading and one that names a field, so that it takes like tables on other pages too."""
    tables = {
        box: table
        for outline in outlines
        for box in outline.boxes
        if box.tag == "table" and isinstance(box.node, Element) and box.text
        and (row := box.node.select_one("tr")) and (table := table_of(row))
    }  # fmt: skip
    groups: dict[tuple[Box, ...], str] = {}
    for xpath, boxes in _groups(tables, ".//" if outlines[0].is_record else "//", names_field):
        groups.setdefault(tuple(boxes), xpath)

    def size(boxes: tuple[Box, ...]) -> int:
        """A table that lays out the page has much text, but few cells."""
        return sum(len(cells) for box in boxes for cells in tables[box].grid.values())

    for members in sorted(groups, key=size, reverse=True)[:_MAX_GROUPS]:
        for rows in _ways_to_rows([tables[box] for box in members]):
            yield Rule(xpath=f"{groups[members]}/{rows}")


def is_by_headings(rule: Rule) -> bool:
    return _WITH_HEADINGS in (rule.xpath or "")


def _groups(
    tables: dict[Box, Table], anywhere: str, names_field: Callable[[str], bool]
) -> Iterator[tuple[str, list[Box]]]:
    """The tables that share a heading, those at like places, and each by itself."""
    headings = {box: _quotable_headings(table) for box, table in tables.items()}
    by_heading, by_place = defaultdict(list), defaultdict(list)
    for box in tables:
        for heading in headings[box]:
            by_heading[heading].append(box)
        for xpath in dict.fromkeys((box.shape, box.path, *(anywhere + step for step in box.steps[0]))):
            by_place[xpath].append(box)
    needed = {texts[0] for texts in headings.values() if texts} | set(filter(names_field, by_heading))
    for heading in sorted(by_heading, key=lambda heading: heading not in needed):
        boxes = by_heading[heading]
        shared = [other for other in headings[boxes[0]] if all(other in headings[box] for box in boxes)]
        telling = sorted(shared, key=lambda other: (other != heading, other not in needed))[:_HEADINGS_IN_RULE]
        if len(telling) == _HEADINGS_IN_RULE:
            tests = "".join(f"[*[starts-with(normalize-space(),'{other}')]]" for other in telling)
            yield f"{anywhere}{_WITH_HEADINGS}{tests}]", boxes
    yield from by_place.items()


def _quotable_headings(table: Table) -> list[str]:
    """The headings of the lowest header row that an XPath can test for, and that hold no date or count."""
    cells = cells_of(table.header_rows[-1]) if table.header_rows else []
    texts = (" ".join(next(cell.stripped_strings, "").split(" ")).rstrip("▲▼↑↓ ") for cell in cells)
    plain = (text for text in texts if text[:1].isalpha() and text.isprintable() and "'" not in text)
    return list(dict.fromkeys(text for text in plain if not any(map(str.isdigit, text))))


def _ways_to_rows(tables: list[Table]) -> Iterator[str]:
    """All rows but headers and dividers; and where rows differ in their number of cells, those of each usual number."""
    first = tables[0]
    in_body = [row for row in first.header_rows if row.closest("tbody") == row.parent and row.select_one("td")]
    above = sum(isinstance(other, Element) for other in in_body[-1].previous_siblings) + 1 if in_body else 0
    rows = "tbody/tr" + f"[position()>{above}]" * bool(above)
    yield f"{rows}[td]{NOT_ONE_WIDE_CELL}"
    widths = Counter(len(cells_of(row)) for table in tables for row in table.grid if row not in table.header_rows)
    for width, count in widths.most_common(2) if len(widths) > 1 else ():
        if count > 1:
            yield f"{rows}[td][count(*)={width}]"
