"""Looking up the word that stands next to a position."""

import re
from collections.abc import Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
_MAX_SPACES = 3
_HEAD = re.compile(r"[A-Za-z]+|\S")


class Word(NamedTuple, Generic[T]):
    meaning: T
    start: int
    end: int


def is_letter(text: str, at: int) -> bool:
    """Whether a letter stands there, of a script that puts spaces between its words."""
    if not 0 <= at < len(text):
        return False
    char = text[at]
    return (char.isalpha() and (char < "\u0e00" or "\u1000" <= char < "\u2000")) or char in "²³"


def is_within_word(text: str, at: int) -> bool:
    return is_letter(text, at) and is_letter(text, at - 1)


def skip_spaces(text: str, at: int) -> int:
    limit = at + _MAX_SPACES
    while at < limit and text[at : at + 1] == " ":
        at += 1
    return at


class Lexicon(Generic[T]):
    """Words and their meanings. The longest whole word wins, and a look-up's cost does not grow with the text."""

    def __init__(self, meanings: Mapping[str, T]) -> None:
        self.meanings = meanings
        self._heads = {_HEAD.findall(word)[0] for word in meanings}
        self._lengths_by_first: dict[str, dict[int, None]] = {}
        self._lengths_by_last: dict[str, dict[int, None]] = {}
        for word in sorted(meanings, key=len, reverse=True):
            self._lengths_by_first.setdefault(word[0], {})[len(word)] = None
            self._lengths_by_last.setdefault(word[-1], {})[len(word)] = None

    def after(self, text: str, at: int) -> Word[T] | None:
        """The word that begins at the position, or after a space."""
        if (first := text[at : at + 1]) == " ":
            at = skip_spaces(text, at)
            first = text[at : at + 1]
        for length in self._lengths_by_first.get(first, ()):
            end = at + length
            if end <= len(text) and text[at:end] in self.meanings and not is_within_word(text, end):
                return Word(self.meanings[text[at:end]], at, end)
        return None

    def before(self, text: str, at: int, gap: str = " ") -> Word[T] | None:
        """The word that ends at the position, or before a few of the characters in `gap`."""
        for end in range(at, max(at - _MAX_SPACES - 1, 0), -1):
            for length in self._lengths_by_last.get(text[end - 1], ()):
                start = end - length
                if start >= 0 and text[start:end] in self.meanings and not is_within_word(text, start):
                    return Word(self.meanings[text[start:end]], start, end)
            if text[end - 1] not in gap:
                break
        return None

    def within(self, text: str) -> Iterator[Word[T]]:
        """Each of the words that the text holds."""
        if text.isascii() and self._heads.isdisjoint(_HEAD.findall(text)):
            return
        done = 0
        for at, char in enumerate(text):
            may_start = at >= done and char in self._lengths_by_first and not is_within_word(text, at)
            if may_start and (word := self.after(text, at)):
                done = word.end
                yield word
