"""The text of a node, as a reader sees it."""

import re
from itertools import accumulate

from gleanery.page.markup.styles import Styles
from gleanery.page.tree import Element, Node, Text

UNSEEN_TAGS = frozenset(
    {"script", "style", "noscript", "svg", "iframe", "object", "canvas", "select", "textarea", "rt", "rp", "rtc"}
)
INLINE_TAGS = frozenset({
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "img",
    "ins", "kbd", "label", "mark", "meta", "nobr", "q", "rb", "ruby", "s", "samp", "small", "span", "strike",
    "strong", "sub", "sup", "time", "tt", "u", "var", "wbr",
})  # fmt: skip

_SEAM = "\1"
"""Stands between two digits that are in different elements."""
_SIGNS = r"[$€£₹₽₴₺฿₱₪]|\b(?:EUR|USD|GBP|CHF|PLN|zł|Kč|kr|lei|TL|руб|грн)\b"
_SIGN_BEFORE = re.compile(rf"(?:{_SIGNS})\.?[\s\0]*[\d.,'\s]+$")
_SIGN_AFTER = re.compile(rf"[\s\0]*(?:{_SIGNS}|zł|Kč)")
_TWO_DIGITS_APART = re.compile(r"\x01(?=\d\d(?![\d\x01]|[.,]\d))")
# A year and a mileage side by side are two numbers. With fewer digits, the first may be the start of the second.
_AFTER_WHOLE_NUMBER = re.compile(r"(?<=\d{4})\x01")
_BEFORE_YEAR = re.compile(r"(?<![\d.,])(\d\d?)\x01(?=20\d\d(?![\d.,\x01]))")  # on a calendar's leaf
_HAS_DECIMALS = re.compile(r"[.,]\d\d?$")
_CENTS_NAME = re.compile(
    r"(?:^|[\s_-]|(?<=[a-z])(?=[A-Z]))(?i:cents?|centimes|centavos|pence|decimals?|fraction)(?![a-z])"
)


def squeeze(text: str) -> str:
    """Each run of white space as one space, and none at the ends."""
    return " ".join(text.split())


def is_shorter_than(node: Node, length: int) -> bool:
    """Tell whether the node has so little text, without reading more of it than that."""
    if type(node) is Text:
        return len(node.data.strip()) < length
    return all(total < length for total in accumulate(map(len, node.stripped_strings)))


def text_of(node: Node) -> str:
    """The visible text on one line."""
    return " ".join(lines_of(node))


def lines_of(node: Node, without: frozenset[str] = UNSEEN_TAGS, styles: Styles | None = None) -> list[str]:
    """The visible text, with a line for each block and each `<br>`.

    With the page's `styles`, what is struck out or hidden within the node is left out.
    """
    children = node.children
    if len(children) == 1 and type(only := children[0]) is Text:
        return [line] if (line := " ".join(only.data.split())) else []
    pieces: list[str] = []
    # A stack of our own, because pages nest deeper than Python recurses.
    pending: list[Node | None] = list(reversed(children))
    while pending:
        child = pending.pop()
        if type(child) is Text:
            if (data := child.data)[:1].isdecimal() and pieces:
                pieces.append(mark_between(pieces[-1], data))
            pieces.append(data)
        elif child is None:
            pieces.append("\0")
        elif type(child) is Element and (tag := child.tag) not in without:
            if styles and styles.effect_on(child):
                continue
            if tag not in INLINE_TAGS:
                pieces.append("\0")
                pending.append(None)
            elif pieces and pieces[-1][-1:].isdecimal() and _holds_cents(child):
                pieces.append(_decimal_mark(pieces[-1]))
            pending.extend(reversed(child.children))
    return split_lines("".join(pieces))


def mark_between(before: str, text: str, element: Node | None = None) -> str:
    """What goes between a text and that of the next node. Shops print 12<sup>99</sup>, which must not become 1299."""
    if not (before[-1:].isdecimal() and text[:1].isdecimal()):
        return ""
    return _decimal_mark(before) if type(element) is Element and _holds_cents(element) else _SEAM


def split_lines(raw: str) -> list[str]:
    """The lines of text in which NUL, which the parser lets into no text node, marks each break."""
    if _SEAM in raw:
        raw = _BEFORE_YEAR.sub(r"\1 ", _TWO_DIGITS_APART.sub(_mark_in_price, raw))
        raw = _AFTER_WHOLE_NUMBER.sub(" ", raw).replace(_SEAM, "")
    return [line for part in raw.split("\0") if (line := " ".join(part.split()))]


def _holds_cents(element: Element) -> bool:
    if len(text := element.text) != 2 or not text.isdecimal():
        return False
    parts = (element, *element.select("*"))
    return any(part.tag == "sup" or _CENTS_NAME.search(part.attr("class") or "") for part in parts)


def _mark_in_price(seam: re.Match[str]) -> str:
    """Two digits in an element of their own are cents if the number has a currency, and no decimals yet."""
    before = seam.string[max(0, seam.start() - 20) : seam.start()]
    is_price = _SIGN_BEFORE.search(before) or _SIGN_AFTER.match(seam.string, seam.end() + 2)
    return _decimal_mark(before) if is_price and not _HAS_DECIMALS.search(before) else _SEAM


def _decimal_mark(whole: str) -> str:
    return "," if whole[-4:-3] == "." else "."
