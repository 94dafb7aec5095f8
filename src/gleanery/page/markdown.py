"""HTML as Markdown."""

import copy

from gleanery.page.tables import Table, cells_of
from gleanery.page.tree import Element, Markdown, parse_html

_NO_CELL_HOLDS = "table, pre, h1, h2, h3, h4, h5, h6"
_LONGEST_LIST_IN_CELL = 300  # characters
_LONGEST_REPEATED = 200
_MARKS = {"b": ("**", "**"), "strong": ("**", "**"), "i": ("*", "*"), "em": ("*", "*"), "sup": ("<sup>", "</sup>")}


def _marked(element: Element, text: str) -> str:
    opening, closing = _MARKS[element.tag]
    return text.replace(core := text.strip(), f"{opening}{core}{closing}", 1)


# Left to itself, the converter writes all of a page's emphasis as HTML once it doubts any of it, and x² as x2.
_OPTIONS = Markdown(tables=Markdown.Tables(cell_blocks="text"), converters=dict.fromkeys(_MARKS, _marked))


def markdown_of(html: str) -> str:
    """Convert to GitHub's flavour of Markdown, which has tables. It ends with a line break, unless it is empty."""
    document = parse_html(html.replace("\xa0", " "))
    for element in document.select(", ".join(_MARKS)):
        if not _can_be_marked(element):
            element.unwrap()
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


def _can_be_marked(element: Element) -> bool:
    """Marks can't span blocks or hold a table's bar. Asterisks can't follow others, or part a letter from a sign."""
    own, sides = element.text, (element.previous_sibling, element.next_sibling)
    if not own.strip() or "|" in own or element.select_one(":not(a, code, sub, sup, img, b, strong, i, em)"):
        return False
    if element.tag == "sup":
        return True
    if any(type(node) is Element and node.tag in _MARKS for node in (sides[0], *element.ancestors)):
        return False
    before, after = (node.text if node else "" for node in sides)
    is_plain = element.select_one("*") is None
    edges = ((before[-1:], own[0]), (after[:1], own[-1]))
    return not any(outer.isalnum() and inner.strip() and not (is_plain and inner.isalnum()) for outer, inner in edges)
