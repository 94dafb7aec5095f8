"""Looking up the word that stands next to a position."""

import re
from collections.abc import Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
_MOST_SPACES = 3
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


def skip_spaces(text: str, at: int) -> int:
    limit = at + _MOST_SPACES
    while at < limit and text[at : at + 1] == " ":
        at += 1
    return at


class Lexicon(Generic[T]):
    """Words and their meanings. The longest whole word wins, and a look-up's cost does not grow with the text."""

    def __init__(self, meanings: Mapping[str, T]) -> None:
        self.meanings = meanings
        self._heads = {_HEAD.findall(word)[0] for word in meanings}
        self._by_first: dict[str, list[str]] = {}
        self._by_last: dict[str, list[str]] = {}
        for word in sorted(meanings, key=len, reverse=True):
            self._by_first.setdefault(word[0], []).append(word)
            self._by_last.setdefault(word[-1], []).append(word)

    def after(self, text: str, at: int) -> Word[T] | None:
        """The word that begins at the position, or after a space."""
        at = skip_spaces(text, at)
        for word in self._by_first.get(text[at : at + 1], ()):
            if text.startswith(word, at):
                end = at + len(word)
                if not (is_letter(text, end) and is_letter(text, end - 1)):
                    return Word(self.meanings[word], at, end)
        return None

    def before(self, text: str, at: int, gap: str = " ") -> Word[T] | None:
        """The word that ends at the position, or before a few of the characters in `gap`."""
        for end in range(at, max(at - _MOST_SPACES - 1, 0), -1):
            for word in self._by_last.get(text[end - 1], ()):
                if text.endswith(word, 0, end):
                    start = end - len(word)
                    if not (is_letter(text, start - 1) and is_letter(text, start)):
                        return Word(self.meanings[word], start, end)
            if text[end - 1] not in gap:
                break
        return None

    def within(self, text: str) -> Iterator[Word[T]]:
        """Each of the words that the text holds."""
        if text.isascii() and self._heads.isdisjoint(_HEAD.findall(text)):
            return
        done = 0
        for at, char in enumerate(text):
            inside_word = at < done or char not in self._by_first or (is_letter(text, at - 1) and is_letter(text, at))
            if not inside_word and (word := self.after(text, at)):
                done = word.end
                yield word
