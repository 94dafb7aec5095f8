"""HTML as Markdown."""

import copy
from functools import partial

from gleanery.page.tables import Table, cells_of
from gleanery.page.tree import Element, Markdown, parse_html

_NO_CELL_HOLDS = "table, pre, h1, h2, h3, h4, h5, h6"
_LONGEST_LIST_IN_CELL = 300  # characters
_LONGEST_REPEATED = 200


def markdown_of(html: str) -> str:
    """Convert to GitHub's flavour of Markdown, which has tables. It ends with a line break, unless it is empty."""
    document = parse_html(html.replace("\xa0", " "))
    for blank in [each for each in document.select(", ".join(_MARKS)) if not each.text.strip()]:
        blank.unwrap()
    for table in reversed(document.select("table")):
        (_unwrap if _is_layout(table) else _fill_spans)(table)
    markdown = document.to_markdown(_OPTIONS).strip("\n")
    return f"{markdown}\n" if markdown.strip() else ""


def _is_layout(table: Element) -> bool:
    """A Markdown cell is one line, so a table of whole sections, or of one column, is written as its cells' text."""
    has_long_list = any(len(items.text) > _LONGEST_LIST_IN_CELL for items in table.select("ul, ol, dl"))
    has_columns = any(sum(bool(cell.text.strip()) for cell in set(row)) > 1 for row in Table(table).grid.values())
    return has_long_list or not has_columns or table.select_one(_NO_CELL_HOLDS) is not None


def _unwrap(table: Element) -> None:
    blocks = [Element("div", {}, list(cell.children)) for cell in table.select(":scope > caption")]
    blocks += [Element("div", {}, list(cell.children)) for row in Table(table).grid for cell in cells_of(row)]
    table.replace_with(Element("div", {}, blocks))


def _fill_spans(table: Element) -> None:
    """Markdown has no spans. A short cell is repeated in each of its rows, and stands in the first of its columns."""
    if not table.select_one("[colspan], [rowspan]"):
        return
    filled = {
        row: [
            Element(cell.tag, {}, [copy.deepcopy(node) for node in cell.children] if is_shown else [])
            for at, cell in enumerate(cells)
            for is_shown in [cell not in cells[:at] and (cell.parent == row or len(cell.text) <= _LONGEST_REPEATED)]
        ]
        for row, cells in Table(table).grid.items()
    }
    for row, cells in filled.items():
        row.replace_with(Element("tr", {}, cells))


def _emphasis(mark: str, element: Element, text: str) -> str:
    """Leave out emphasis whose marks would show as text: across lines, or between a letter and punctuation."""
    core, own, previous = text.strip(), element.text, element.previous_sibling
    before, after = (node.text if node else "" for node in (previous, element.next_sibling))
    edges = ((before[-1:], own[:1], core[:1]), (after[:1], own[-1:], core[-1:]))
    is_stuck = any(outside.isalnum() and edge.strip() and not inside.isalnum() for outside, edge, inside in edges)
    is_doubled = any(type(node) is Element and _MARKS.get(node.tag) == mark for node in (previous, *element.ancestors))
    return text if not core or is_stuck or is_doubled or "\n" in core else text.replace(core, mark + core + mark, 1)


_MARKS = {"b": "**", "strong": "**", "i": "*", "em": "*"}
# Left to itself, the converter writes all of a page's emphasis as HTML once any of it has no Markdown form.
_OPTIONS = Markdown(
    tables=Markdown.Tables(cell_blocks="text"),
    converters={tag: partial(_emphasis, mark) for tag, mark in _MARKS.items()}
    | {"sup": lambda element, text: f"<sup>{text}</sup>" if text.strip() else text},
)
