"""A page as flat lists: the boxes that hold text, and the lines of that text."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from gleanery.page.text import INLINE_TAGS, UNSEEN_TAGS, squeeze
from gleanery.page.tree import Element, Node, Text

_BOX, _INLINE, _LINK, _BREAK, _UNSEEN, _BOILERPLATE = range(6)
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_KINDS = {
    **dict.fromkeys(INLINE_TAGS, _INLINE),
    **dict.fromkeys((*UNSEEN_TAGS, "head", "img", "input", "meta", "link", "source", "video", "audio"), _UNSEEN),
    "a": _LINK,
    "br": _BREAK,
    "hr": _BREAK,
    # A third of all blocks stand in these, and next to none is content.
    "nav": _BOILERPLATE,
    "footer": _BOILERPLATE,
}


@dataclass
class Outline:
    """A box is a block-level element with text somewhere inside. They are numbered in document order from the root."""

    elements: list[Element] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    """For each box, the number after its last descendant's."""
    linked: list[int] = field(default_factory=list)
    """For each box, how many characters of its own lines are in links."""
    lines: list[str] = field(default_factory=list)
    """As in the markup: white space is not yet squeezed."""
    owners: list[int] = field(default_factory=list)
    """For each line, the innermost box around it."""

    def own_texts(self) -> dict[int, str]:
        """The text of each block: a box that has lines of its own."""
        pieces: dict[int, list[str]] = {}
        for owner, line in zip(self.owners, self.lines, strict=True):
            pieces.setdefault(owner, []).append(line)
        return {owner: squeeze(" ".join(lines)) for owner, lines in pieces.items()}


def starts_a_word(inline: Element) -> bool:
    """Tell whether it touches an element before it, as a value touches its label when only a style parts them.

    A single letter in an element of its own, such as a drop cap, is part of a word.
    """
    before = inline.previous_sibling
    if type(before) is not Element or inline.tag in ("sup", "sub", "ruby") or before.tag == "ruby":
        return False
    left, right = before.text, inline.text
    return (
        left[-1:].isalnum() and right[:1].isalnum() and all(len(text) > 1 or text.isdecimal() for text in (left, right))
    )


def _leads_nowhere(anchor: Element, box: Element) -> bool:
    """An anchor that only names a place is no link, nor is a heading's link to itself."""
    target = anchor.attr("href")
    if target is None:
        return anchor.attr("id") is not None or anchor.attr("name") is not None
    return target.startswith("#") and len(target) > 1 and box.tag in HEADINGS


def outline_of(root: Element) -> Outline:
    """One flat loop, because this runs for every node of every page."""
    outline = Outline([root], [0], [1], [0])
    elements, parents, ends, linked = outline.elements, outline.parents, outline.ends, outline.linked
    lines, owners = outline.lines, outline.owners
    stack: list[tuple[Iterator[Node], int, int]] = []
    children: Iterator[Node] = iter(root.children)
    box, links, line = 0, 0, ""
    while True:
        for node in children:
            if type(node) is Text:
                data = node.data
                if line or not data.isspace():
                    line += data
                    if links:
                        linked[box] += len(data.strip())
            elif type(node) is Element and (kind := _KINDS.get(node.tag, _BOX)) != _UNSEEN:
                if kind == _BOILERPLATE:
                    # One that was never closed holds the rest of the page.
                    kind = _BOX if node.select_one("h1, main, article") else _BREAK
                elif kind == _LINK and _leads_nowhere(node, elements[box]):
                    kind = _INLINE
                if line and kind in (_BOX, _BREAK):
                    lines.append(line)
                    owners.append(box)
                    line = ""
                elif line[-1:].isalnum() and starts_a_word(node):
                    line += " "
                if kind != _BREAK and (inner := node.children):
                    stack.append((children, kind, len(lines)))
                    children = iter(inner)
                    if kind == _BOX:
                        parents.append(box)
                        box = len(elements)
                        elements.append(node)
                        ends.append(0)
                        linked.append(0)
                    elif kind == _LINK:
                        links += 1
                    break
        else:
            if not stack:
                break
            children, kind, lines_before = stack.pop()
            if kind == _BOX:
                if line:
                    lines.append(line)
                    owners.append(box)
                    line = ""
                ends[box], box = len(elements), parents[box]
                if len(lines) == lines_before:
                    del elements[-1], parents[-1], ends[-1], linked[-1]
            elif kind == _LINK:
                links -= 1
    if line:
        lines.append(line)
        owners.append(0)
    ends[0] = len(elements)
    return outline
