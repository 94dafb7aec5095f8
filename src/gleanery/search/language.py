"""What is known about each language: its stemmer, and the tables in `languages/`."""

import threading
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from Stemmer import Stemmer

_STEMMED_AS = {"nb": "no", "nn": "no"}


class _Stemmers(threading.local):
    """A stemmer has state, so threads can't share one."""

    def __init__(self) -> None:
        self.by_language: dict[str, Any] = {}


_stemmers = _Stemmers()


def stems(words: list[str], language: str) -> list[str]:
    """The words themselves, if there is no stemmer for the language."""
    known = _stemmers.by_language
    if language not in known:
        try:
            known[language] = Stemmer(_STEMMED_AS.get(language, language), 0)
        except (KeyError, UnicodeError):
            known[language] = None
    found = known[language].stemWords(words) if known[language] else words
    return [stem or word for stem, word in zip(found, words, strict=True)]


@cache
def stop_words(language: str) -> frozenset[str]:
    return frozenset(_tables().get(language, {}).get("stop_words", ()))


@cache
def letters(table: str) -> dict[int, str]:
    """Of all languages together, since a name keeps its letters on a page of any language."""
    return {ord(letter): typed for tables in _tables().values() for letter, typed in tables.get(table, {}).items()}


@cache
def _tables() -> dict[str, dict[str, Any]]:
    files = sorted(Path(__file__).with_name("languages").glob("*.toml"))
    return {file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in files}
