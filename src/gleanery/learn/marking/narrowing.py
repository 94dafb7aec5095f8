"""Narrows an XPath so that it leaves out an excluded node, and with it the nodes that are like that one."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from gleanery.learn.anchors import NAMING_ATTRIBUTES, steps_for
from gleanery.learn.marking.scopes import ATTRIBUTE_STEP
from gleanery.page.tree import Element, Node

_LEVELS_UP = 8
_LONGEST_TEXT = 80
_LANDMARKS = ("aside", "nav", "footer", "header", "thead", "tfoot", "del", "s")
_XML_SPACE = re.compile(r"[ \t\r\n]+")
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9]*")


def narrowed(xpath: str, excluded: Node, kept: Sequence[Node], among: Sequence[Node]) -> Iterator[str]:
    """Sturdiest first. `among` are all the nodes that it selects around the excluded one."""
    attribute = ATTRIBUTE_STEP.search(xpath)
    start, end = (xpath[: attribute.start()], attribute[0]) if attribute and "|" not in xpath else (xpath, "")
    for test in dict.fromkeys(_tests(excluded, kept, among)):
        yield f"({start})[{test}]{end}"


def _tests(excluded: Node, kept: Sequence[Node], among: Sequence[Node]) -> Iterator[str]:
    elements = [node for node in kept[:1] if isinstance(node, Element)]
    if isinstance(excluded, Element):
        yield from (f"not(self::{step})" for step in _steps(excluded))
        for element in elements:
            yield from (f"self::{step}" for step in _steps(element))
            yield from (step for step in _child_steps(element) if step not in _child_steps(excluded))
            yield from (f"not({step})" for step in _child_steps(excluded) if step not in _child_steps(element))
    for above in islice(excluded.ancestors, _LEVELS_UP):
        if isinstance(above, Element):
            steps = [*_steps(above), *([above.tag] if above.tag in _LANDMARKS else [])]
            yield from (f"not(ancestor::{step})" for step in steps)
    if _alternate(among):
        yield from ("position() mod 2 = 1", "position() mod 2 = 0")
    for way, node in (("../", excluded.parent), ("../../", excluded.parent and excluded.parent.parent), ("", excluded)):
        before = next((other for other in node.previous_siblings if isinstance(other, Element)), None) if node else None
        if before and before not in among and (heading := _literal(before)):
            yield f"not({way}preceding-sibling::*[1][normalize-space()={heading}])"
    if text := _literal(excluded):
        yield f"normalize-space()!={text}"
    elif text := _literal(excluded, cut=True):
        yield f"not(starts-with(normalize-space(),{text}))"
    yield from ("position()>1", "position()<last()")
    if excluded in among:
        yield f"position()!={among.index(excluded) + 1}"


def _steps(element: Element) -> tuple[str, ...]:
    if not _PLAIN_TAG.fullmatch(element.tag):
        return ()
    return steps_for(element.tag, element.attr("class"), *map(element.attr, ("id", *NAMING_ATTRIBUTES)))[0]


def _child_steps(element: Element) -> list[str]:
    children = [child for child in element.children if isinstance(child, Element) and _PLAIN_TAG.fullmatch(child.tag)]
    spanning = ["*[@colspan]"] if any(child.attr("colspan") for child in children) else []
    return [*spanning, *(child.tag for child in children), *(step for child in children for step in _steps(child))]


def _alternate(nodes: Sequence[Node]) -> bool:
    """Two kinds of row take turns, and only counting tells them apart."""
    kinds = [3 * sum(map(str.isdigit, node.text)) >= len(node.text.strip()) for node in nodes]
    return len(kinds) >= 4 and kinds[0] != kinds[1] and kinds[2:] == kinds[:-2]


def _literal(node: Node, *, cut: bool = False) -> str | None:
    text = _XML_SPACE.sub(" ", node.text).strip(" ")[: _LONGEST_TEXT if cut else None]
    quote = next((quote for quote in "'\"" if quote not in text), None)
    return f"{quote}{text}{quote}" if quote and 0 < len(text) <= _LONGEST_TEXT and "has-class" not in text else None
