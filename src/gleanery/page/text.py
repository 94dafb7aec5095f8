"""The text of a node, as a reader sees it."""

from gleanery.page.tree import Element, Node, Text

UNSEEN_TAGS = frozenset(
    {"script", "style", "noscript", "svg", "iframe", "object", "canvas", "select", "textarea", "rt"}
)
STRUCK_TAGS = frozenset({"del", "s", "strike"})
INLINE_TAGS = frozenset({
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "img",
    "ins", "kbd", "label", "mark", "meta", "nobr", "q", "ruby", "s", "samp", "small", "span", "strike",
    "strong", "sub", "sup", "time", "tt", "u", "var", "wbr",
})  # fmt: skip


def squeeze(text: str) -> str:
    """Each run of white space as one space, and none at the ends."""
    return " ".join(text.split())


def text_of(node: Node) -> str:
    """The visible text on one line."""
    return " ".join(lines_of(node))


def lines_of(node: Node, without: frozenset[str] = UNSEEN_TAGS) -> list[str]:
    """The visible text, with a line for each block and each `<br>`."""
    children = node.children
    if len(children) == 1 and type(only := children[0]) is Text:
        return [line] if (line := " ".join(only.data.split())) else []
    pieces: list[str] = []
    # A stack of our own, because pages nest deeper than Python recurses.
    pending: list[Node | None] = list(reversed(children))
    while pending:
        child = pending.pop()
        if type(child) is Text:
            pieces.append(child.data)
        elif child is None:
            pieces.append("\0")
        elif type(child) is Element and (tag := child.tag) not in without:
            if tag not in INLINE_TAGS:
                pieces.append("\0")
                pending.append(None)
            elif tag == "sup" and pieces:
                pieces.append(mark_before_cents(pieces[-1], child.text))
            pending.extend(reversed(child.children))
    return split_lines("".join(pieces))


def mark_before_cents(before: str, raised: str) -> str:
    """Shops print 12<sup>99</sup>, which must not become 1299."""
    if len(raised) != 2 or not raised.isdecimal() or not before[-1:].isdecimal():
        return ""
    return "," if before[-4:-3] == "." else "."


def split_lines(raw: str) -> list[str]:
    """The lines of text in which NUL, which the parser lets into no text node, marks each break."""
    return [line for part in raw.split("\0") if (line := " ".join(part.split()))]
