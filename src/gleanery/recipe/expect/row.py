"""Keeps a rule that counts its way along a row of items on its own item, when others are pushed in or left out."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from gleanery.page import Page
from gleanery.page.text import is_shorter_than, lines_of
from gleanery.page.tree import Document, Element, Node
from gleanery.recipe.rule import Rule
from gleanery.recipe.xpaths import compile_xpath
from gleanery.values import is_placeholder

ANY = "any"
LABEL_END = ":"
"""An expected item is a look, or else the label that it begins with, and then it ends in this."""

_INDEX = re.compile(r"(?<!::\*)\[([1-9]\d*)\](?=/|$)")
_LONGEST_ROW = 30
_SHORT = 100


def indexed_steps(xpath: str) -> Iterator[tuple[str, int]]:
    """Give each start of the XPath that selects a row, with the index that follows it; the longest first."""
    for index in reversed(list(_INDEX.finditer(xpath))):
        start = xpath[: index.start()]
        is_whole = start.count("[") == start.count("]") and start.count("(") == start.count(")")
        if is_whole and not start.endswith(")") and "::" not in start.rpartition("/")[2]:
            yield start, int(index[1]) - 1


def items_at(row: str, label: str | None, scope: Node) -> list[Element]:
    found = compile_xpath(row)(scope, label or "")
    items = [item for item in found if type(item) is Element] if isinstance(found, list) else []
    return [item for item in items if item.parent is items[0].parent]


def is_short(item: Element) -> bool:
    return is_shorter_than(item, _SHORT)


def look_of(item: Element, page: Page) -> str:
    """Say `price`, `number`, `code` or `words`; or `any` for a blank."""
    text = " ".join(lines_of(item, styles=page.styles))[:_SHORT]
    digits, letters = sum(map(str.isdigit, text)), sum(map(str.isalpha, text))
    if not digits:
        return ANY if is_placeholder(text) else "words"
    if any(unicodedata.category(char) == "Sc" or char == "円" for char in text):
        return "price"
    return "number" if not letters else "code" if 3 * digits >= letters else "words"


def label_of(item: Element) -> str:
    """Give the item's first words, if more follows them."""
    strings = item.stripped_strings
    first = " ".join(next(strings, "").split())
    label, *rest = re.split("[:：]", first, maxsplit=1)
    return label.strip() + LABEL_END if label and (rest or next(strings, None)) else ""


def realigned(rule: Rule, page: Page, scope: Node) -> Rule | None:
    """Give the rule with the index that its item has here, or None if that can't be told."""
    assert rule.expect and rule.xpath
    row, expected = rule.expect.row or "", rule.expect.items
    index = _INDEX.match(rule.xpath, len(row)) if rule.xpath.startswith(row) else None
    if not index or (at := int(index[1]) - 1) >= len(expected) or not (items := items_at(row, rule.label, scope)):
        return rule
    place = _place_among(items, expected, at, page, is_quick=type(scope) is not Document)
    if place is None or place == at:
        return None if place is None else rule
    return rule.model_copy(update={"xpath": f"{row}[{place + 1}]{rule.xpath[index.end() :]}"})


def _place_among(items: list[Element], expected: Sequence[str], at: int, page: Page, *, is_quick: bool) -> int | None:
    """`is_quick` spares each field of a list's record a look at all the record's other cells."""
    own = expected[at]
    if own.endswith(LABEL_END):
        if at < len(items) and label_of(items[at]) == own:
            return at
        return next((place for place, item in enumerate(items) if label_of(item) == own), None)
    is_as_long = len(items) == len(expected)
    if is_as_long and (own == ANY or (is_quick and look_of(items[at], page) == own)):
        return at
    if len(items) > _LONGEST_ROW:
        return None
    seen = [(look_of(item, page), label_of(item)) for item in items]
    if not is_as_long:
        return _aligned(expected, seen, at)
    odd = [place for place in range(len(seen)) if not _fits(expected[place], seen[place])]
    neighbours = {*expected[max(at - 1, 0) : at + 2]} - {own}
    is_displaced = any(seen[place][0] == own for place in odd) or (at in odd and seen[at][0] in neighbours)
    return None if is_displaced else at


def _fits(expected: str, seen: tuple[str, str]) -> bool:
    look, label = seen
    return expected == label if expected.endswith(LABEL_END) else expected == look or ANY in (expected, look)


def _aligned(expected: Sequence[str], seen: Sequence[tuple[str, str]], at: int) -> int | None:
    """Give the place that item `at` has in every best alignment of the two rows, if there is one such place."""
    matches = [_matched(expected[:at], seen[:place]) for place in range(len(seen) + 1)]
    without = max(matches[place] + _matched(expected[at + 1 :], seen[place:]) for place in range(len(seen) + 1))
    scores = {
        place: matches[place] + 1 + _matched(expected[at + 1 :], seen[place + 1 :])
        for place in range(len(seen))
        if _fits(expected[at], seen[place])
    }
    best = [place for place, score in scores.items() if score == max(scores.values()) and score > without]
    return best[0] if len(best) == 1 else None


def _matched(expected: Sequence[str], seen: Sequence[tuple[str, str]]) -> int:
    """Count the items of the longest common subsequence."""
    lengths = [0] * (len(seen) + 1)
    for wanted in expected:
        before = lengths[:]
        for place, item in enumerate(seen):
            lengths[place + 1] = max(before[place] + _fits(wanted, item), before[place + 1], lengths[place])
    return lengths[-1]
