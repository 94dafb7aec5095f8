"""Gathers a record that has no element of its own from a run of siblings."""

import copy
from itertools import dropwhile, islice

from gleanery.page.text import INLINE_TAGS
from gleanery.page.tree import Element, Node

_LONGEST_LEAD_IN = 8  # nodes


def wrapped_run(start: Element, span: int, starts: set[Element]) -> Element:
    """Return a copy of `span` elements from `start`, with their loose texts, under a new parent."""
    rest: list[Node] = []
    for sibling in islice(start.next_siblings, 2 * span + _LONGEST_LEAD_IN):
        if sibling in starts and isinstance(sibling, Element):
            del rest[len(rest) - len(_lead_in(sibling)) :]
            break
        rest.append(sibling)
    elements = [at for at, node in enumerate(rest) if isinstance(node, Element)]
    rest = rest[: elements[span - 1]] if len(elements) >= span else rest
    return Element("div", children=[copy.deepcopy(part) for part in (*_lead_in(start), start, *rest)])


def _lead_in(start: Element) -> list[Node]:
    """Return the loose text that a reader sees as part of the element's record, though it stands before it.

    That is all since a rule or an empty line, or else the start of its own line, as in `<br>May 6: <a>News</a>`.
    """
    is_inline = start.tag in INLINE_TAGS
    nodes: list[Node] = []
    line, is_after_break = None, False
    for node in islice(start.previous_siblings, _LONGEST_LEAD_IN):
        if not isinstance(node, Element):
            is_after_break &= not node.text.strip()
        elif node.tag == "hr" or (is_inline and node.tag == "br" and is_after_break):
            return list(dropwhile(_is_space, nodes))
        elif node.tag in ("br", "img"):
            is_after_break = node.tag == "br"
            line = list(nodes) if line is None and is_after_break else line
        else:
            opens_line = nodes if node.tag not in INLINE_TAGS else []
            return (opens_line if line is None else line) if is_inline else []
        nodes.insert(0, node)
    is_first = len(nodes) < _LONGEST_LEAD_IN and (is_inline or bool(start.xpath("following-sibling::hr[1]")))
    return nodes if is_first else (line or []) * is_inline


def _is_space(node: Node) -> bool:
    return node.tag == "br" if isinstance(node, Element) else not node.text.strip()
