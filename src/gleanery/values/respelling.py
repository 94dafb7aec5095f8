"""Putting a text into the forms that the readers know, and finding the way back to positions in the original."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from gleanery.values.folding import fold
from gleanery.values.glossary import Table, tables
from gleanery.values.locales import split_tag

_ACCENTED = re.compile(r"[^\u0300-\u036f\u3099\u309a][\u0300-\u036f\u3099\u309a]++|[\u1100-\u11ff]++")
_Rule = tuple[re.Pattern[str], Callable[[re.Match[str]], str]]


class Respelled(NamedTuple):
    text: str
    spans: list[tuple[int, int]] | None = None
    """For each character, the span of the original that it stands for. None if nothing has moved."""

    def origin(self, start: int, end: int) -> tuple[int, int]:
        return (self.spans[start][0], self.spans[end - 1][1]) if self.spans else (start, end)


def respell(text: str, language: str) -> Respelled:
    """Fold the characters, join accents to their letters, and apply the language's `respellings`."""
    current = Respelled(fold(text))
    if not unicodedata.is_normalized("NFC", current.text):
        current = _replace(current, _ACCENTED, lambda match: unicodedata.normalize("NFC", match[0]))
    for pattern, replacement in _rules(language):
        if pattern.search(current.text):
            current = _replace(current, pattern, replacement)
    return current


def _replace(old: Respelled, pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str]) -> Respelled:
    spans = old.spans or [(at, at + 1) for at in range(len(old.text))]
    pieces: list[str] = []
    new_spans: list[tuple[int, int]] = []
    done = 0
    for match in pattern.finditer(old.text):
        new = replacement(match)
        pieces += [old.text[done : match.start()], new]
        new_spans += spans[done : match.start()] + [old.origin(*match.span())] * len(new)
        done = match.end()
    return Respelled("".join(pieces) + old.text[done:], new_spans + spans[done:])


@lru_cache(maxsize=256)
def _rules(language: str) -> list[_Rule]:
    rules: list[_Rule] = []
    for name in dict.fromkeys((split_tag(language)[0], "en")):
        table = tables().get(name, {})
        if "spelled_numerals" in table:
            rules.append((re.compile(table["spelled_numerals"]), partial(_in_digits, table)))
        for pattern, template in table.get("respellings", ()):
            rules.append((re.compile(pattern), partial(re.Match.expand, template=template)))
    return rules


def _in_digits(table: Table, match: re.Match[str]) -> str:
    """八万五千 as 85000. Each character is a digit or a power of ten."""
    total = section = digits = 0
    for char in match[0]:
        value = table["numbers"].get(char, table["multipliers"].get(char))
        if value < 10:
            digits = 10 * digits + value
        elif value < 10_000:
            section, digits = section + (digits or 1) * value, 0
        else:
            total, section, digits = total + (section + digits) * value, 0, 0
    return str(total + section + digits)
