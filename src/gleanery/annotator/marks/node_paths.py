"""The paths by which the browser and the back end name a node. Both read them off the node, so they can't differ."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from gleanery.page import Page
from gleanery.page.tree import Document, Element, Node, Text

STAMP = "gleanery-path"
"""The attribute that holds an element's path. A copy of the element, as of a cell that spans rows, has it too."""

_SIMPLE_TAG = re.compile(r"[a-z][a-z0-9-]*")
_DEEPEST = 200  # the length of all paths grows with the square of the depth
_TEXT_STEP = re.compile(r"(.*)/text\(\)\[(\d{1,9})\]")


class MarkablePage(Page):
    """A page whose elements know their paths."""

    @classmethod
    def of(cls, page: Page) -> "MarkablePage":
        return cls(page.body, page.url, source=page.source, content_type=page.content_type)

    @cached_property
    def document(self) -> Document:
        document = super().document
        for element, path in elements_of(document):
            element.attrs[STAMP] = path
        return document

    @cached_property
    def _elements(self) -> dict[str, Element]:
        return {path_of(element): element for element in reversed(self.document.select("*"))}

    def node_at(self, path: str) -> Node | None:
        if not (step := _TEXT_STEP.fullmatch(path)):
            return self._elements.get(path)
        parent = self._elements.get(step[1])
        texts = [child for child in parent.children if type(child) is Text] if parent else []
        return texts[int(step[2]) - 1] if 0 < int(step[2]) <= len(texts) else None


def elements_of(document: Document) -> Iterator[tuple[Element, str]]:
    """Each with its path. What lies within a drawing, or too deep, has the path of the element around it."""
    pending: list[tuple[Node, str, int]] = [(document, "", 0)]
    while pending:
        parent, above, depth = pending.pop()
        seen: Counter[str] = Counter()
        for place, child in enumerate((child for child in parent.children if type(child) is Element), 1):
            seen[tag := child.tag] += 1
            step = f"{tag}[{seen[tag]}]" if _SIMPLE_TAG.fullmatch(tag) else f"*[{place}]"
            path = f"{above}/{step}" if depth < _DEEPEST else above
            yield child, path
            pending.append((child, path, _DEEPEST if tag == "svg" else depth + 1))


def path_of(node: Node) -> str:
    if isinstance(node, Element):
        return node.attr(STAMP) or ""
    if node.parent is None:
        return ""
    return f"{path_of(node.parent)}/text()[{1 + sum(type(other) is Text for other in node.previous_siblings)}]"


def is_within(path: str, outer: str) -> bool:
    """A node is within itself. Every step ends in a bracket, so no step is the start of another."""
    return path.startswith(outer)
