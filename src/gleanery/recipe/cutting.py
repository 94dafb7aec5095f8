"""Cuts a value's text out of a node's text, by a rule's label, delimiter, position and pattern."""

import re
from collections.abc import Iterator

from gleanery.recipe.rule import Rule
from gleanery.schema.patterns import first_match

_BRACKETS = re.compile(r"\([^()]*\)|（[^（）]*）")
_NEXT_FACT = re.compile(r"\s[|·•]\s|｜")
_IN_ITS_BRACKETS = re.compile(r"[^〈【〉】]*(?=[〉】])")
AFTER_LABEL = r"[】〕］\]]|\s?(?:[-–—=→⇒]\s|\.{3,}|…+)"
"""What may stand between a label and its value in place of a colon."""
_GAP = re.compile(rf"\A(?:{AFTER_LABEL})?[ :：\n]*")
OWN_LABEL = re.compile(r"[^\W\d_][^\d:：\n]{0,29}[:：](?!//)")
"""The label that a line starts with."""
_LEFT_BLANK = re.compile(rf" ?[:：] ?\n{OWN_LABEL.pattern}")  # the next line has a label of its own
_REST_OF_LABEL = re.compile(r"\A (?:[a-z]{1,3}|[&/]) [^\W\d]+ ?: ")  # "Director and writer: Ann Lee"
_LAST_QUANTITY = re.compile(
    r"(?:[$€£¥] ?)?\d(?:[\d.,]|:(?=\d\d))*\+?\s?(?:[^\s\d,;|]{1,6}\s){0,2}[^\s\d,;|]{0,6}[\s-]*$"
)
_LONGEST_QUANTITY = 40
_TWO_LETTERS = re.compile("[A-Za-zÀ-ỹ]{2}")


def cut(rule: Rule, text: str) -> list[str]:
    """`text` has a line for each block of its node."""
    if rule.side and rule.label:
        text = beside(text, rule.label, rule.side)
    parts = split(text, rule.delimiter) if rule.delimiter else [text]
    if rule.position:
        parts = parts[rule.position - (rule.position > 0) :][:1] if abs(rule.position) <= len(parts) else []
    if rule.pattern:
        parts = [matched(rule.pattern, part) for part in parts]
    return [part for part in parts if part]


def beside(text: str, label: str, side: str) -> str:
    """What follows the label to the end of its line, or the quantity just before it."""
    for start in _places_of(label, text, may_be_plural=side == "before"):
        if side == "after":
            rest = _REST_OF_LABEL.sub("", text[start + len(label) :])
            rest = "" if _LEFT_BLANK.match(rest) else _GAP.sub("", rest)
            value = _NEXT_FACT.split(rest.partition("\n")[0], maxsplit=1)[0]
            value = inner[0] if (inner := _IN_ITS_BRACKETS.match(value)) else value
        else:
            before = text[max(0, start - _LONGEST_QUANTITY) : start].rstrip().rpartition("\n")[2]
            quantity = _LAST_QUANTITY.search(before)
            value = quantity[0].rstrip("- ") if quantity else ""
        if value := value.strip():
            return value
    return ""


def split(text: str, delimiter: str | tuple[str, ...]) -> list[str]:
    """Divide the text at a delimiter, or at any of several, except within brackets and at a comma within a number."""
    if not isinstance(delimiter, str):
        parts = [text]
        for mark in filter(None, sorted(delimiter, key=len, reverse=True)):
            parts = [part for whole in parts for part in split(whole, mark)]
        return parts
    hidden = _BRACKETS.sub(lambda brackets: "\0" * len(brackets[0]), text) if delimiter != "\n" else text
    pattern = r"(?<!\d),|,(?!\d)" if delimiter == "," else re.escape(delimiter)
    edges = [0, *(edge for found in re.finditer(pattern, hidden) for edge in found.span()), len(text)]
    return [text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]


def matched(pattern: str, text: str) -> str:
    return first_match(pattern, text)


def _places_of(label: str, text: str, *, may_be_plural: bool) -> Iterator[int]:
    """A label in a script with spaces is no part of a longer word."""
    at = 0
    while (start := text.find(label, at)) >= 0:
        end = start + len(label)
        end += may_be_plural and text[end : end + 1] in ("s", "S")
        if (start and _TWO_LETTERS.match(text, start - 1)) or _TWO_LETTERS.match(text, end - 1):
            at = start + 1
        else:
            at = end
            yield start
