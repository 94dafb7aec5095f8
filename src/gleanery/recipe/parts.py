"""Divides an element that holds several records with no element for each: into its lines, or a table into columns."""

import copy
from collections.abc import Iterator
from typing import NamedTuple

from gleanery.page.tables import Table
from gleanery.page.text import INLINE_TAGS
from gleanery.page.tree import Element, Node
from gleanery.recipe.rule import Each


class Part(NamedTuple):
    nodes: list[Node]
    place: Element
    """An element of it or beside it, from which a path may lead to its surroundings."""
    labels: list[Element]
    """For a column, the first cell of each of its rows."""

    def as_record(self) -> Element:
        if not self.labels:
            return Element("div", children=[copy.deepcopy(node) for node in self.nodes])
        pairs = zip(self.labels, self.nodes, strict=True)
        rows = [Element("tr", children=[_copied_as("th", label), _copied_as("td", cell)]) for label, cell in pairs]
        return Element("table", children=[Element("tbody", children=[*rows])])


def parts_of(holder: Element, each: Each) -> list[Part]:
    parts = _columns(holder) if each == "column" else _lines(holder, breaks=1 if each == "line" else 2)
    return [part for part in parts if any(node.text.strip() for node in part.nodes)]


def _lines(holder: Element, breaks: int) -> Iterator[Part]:
    """A record ends at a block, or after so many line breaks in a row."""
    nodes: list[Node] = []
    place, in_a_row = holder, 0
    for node in holder.children:
        place, tag = (node, node.tag) if isinstance(node, Element) else (place, "")
        in_a_row = in_a_row + 1 if tag == "br" else in_a_row * (not node.text.strip())
        if tag and (in_a_row >= breaks if tag == "br" else tag not in INLINE_TAGS):
            yield Part(nodes, place, [])
            nodes = []
        else:
            nodes.append(node)
    yield Part(nodes, place, [])


def _columns(table: Element) -> Iterator[Part]:
    rows = [cells for cells in Table(table).grid.values() if len(set(cells)) > 1]
    for at in range(1, max(map(len, rows), default=0)):
        if reaching := [cells for cells in rows if at < len(cells) and cells[at] != cells[0]]:
            yield Part([cells[at] for cells in reaching], reaching[0][at], [cells[0] for cells in reaching])


def _copied_as(tag: str, cell: Node) -> Element:
    assert isinstance(cell, Element)
    attributes = {name: cell.attr(name) or "" for name in cell.attrs if name not in ("colspan", "rowspan")}
    return Element(tag, attributes, [copy.deepcopy(child) for child in cell.children])
