"""The labels that pages use for common concepts, from a file for each language."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gleanery.heap import learning_cache
from gleanery.learn.meaning.words import words_of, words_once

_FOLDER = Path(__file__).with_name("glossary")


class Term(NamedTuple):
    text: str
    concept: str
    language: str
    is_loose: bool
    """It only sometimes means the concept."""


@learning_cache(1)
def _lines() -> dict[str, dict[str, str]]:
    """For each concept, its line in each language that has one."""
    lines: dict[str, dict[str, str]] = defaultdict(dict)
    for file in sorted(_FOLDER.glob("*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            if not line.startswith("#"):
                concept, _, labels = line.partition(": ")
                lines[concept][file.stem] = labels
    return dict(lines)


def concepts() -> list[str]:
    return sorted(_lines())


def terms_of(concept: str) -> Iterator[Term]:
    for language, labels in _lines()[concept].items():
        for label in labels.split(", "):
            yield Term(label.lstrip("~"), concept, language, label[0] == "~")


@learning_cache(1)
def _index() -> dict[tuple[str, ...], list[Term]]:
    index = defaultdict(list)
    for concept in _lines():
        for term in terms_of(concept):
            index[words_once(term.text)].append(term)
    return dict(index)


def is_term(words: tuple[str, ...]) -> bool:
    return words in _index()


def is_usual_label(words: tuple[str, ...]) -> bool:
    """Unlike a loose term such as "paper", it is seldom a value."""
    return any(not term.is_loose for term in _index().get(words, ()))


def senses_of(text: str) -> list[Term]:
    """The glossary's entries for this word or phrase. If it is English, only the English ones: "art" is no "Art"."""
    terms = _index().get(words_of(text), [])
    return [term for term in terms if term.language == "en"] or terms


def meanings_of(text: str) -> list[str]:
    """The concepts that this word or phrase is a usual label of."""
    return list(dict.fromkeys(term.concept for term in senses_of(text) if not term.is_loose))
