"""How much a label, a class name or a key sounds like each of a schema's fields."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from importlib import resources

import numpy as np
from numpy.typing import NDArray

from gleanery.schema import Field

Similarity = NDArray[np.float32]
"""Two rows with a number from 0 to 1 for each field: how like it a text is, and how like its `unlike` labels."""

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])")
_WORD = re.compile(r"[^\W_]+|#")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_LONGEST_TERM = 4
_SHORTEST_IN_COMPOUND = 5
_OWN, _SYNONYM, _NAME_WORD, _WORD_SYNONYM, _DESCRIBED = 1.0, 0.85, 0.65, 0.55, 0.35


@lru_cache(maxsize=10_000)
def words_of(text: str) -> tuple[str, ...]:
    """Folded words: `unitPrices`, `unit_price` and `Unit price:` are the same."""
    words = _WORD.findall(_WORD_BREAK.sub(" ", unicodedata.normalize("NFKC", text)).casefold())
    return tuple(word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] != "s" else word for word in words)


@cache
def language_words(table: str, package: str = "gleanery.learn") -> dict[str, list[str]]:
    """One table of a package's language files, with the words of all languages together."""
    merged: dict[str, list[str]] = defaultdict(list)
    for file in sorted(resources.files(package).joinpath("languages").iterdir(), key=str):
        for group, words in tomllib.loads(file.read_text(encoding="utf-8")).get(table, {}).items():
            merged[group] += words
    return dict(merged)


@cache
def _groups_by_term() -> dict[tuple[str, ...], list[str]]:
    groups = defaultdict(list)
    for group, words in language_words("synonyms").items():
        for word in words:
            groups[words_of(word)].append(group)
    return dict(groups)


def meanings_of(text: str) -> list[str]:
    """The groups of synonyms that hold this word or phrase."""
    return _groups_by_term().get(words_of(text), [])


def _terms_of(field: Field, record_name: str = "") -> dict[str, float]:
    """The words that may label a field, each with how far it is trusted."""
    # The field "book_title" of a book is its title.
    name = [word for word in words_of(field.name) if word not in words_of(record_name)] or words_of(field.name)
    whole, filler = " ".join(name), language_words("words")["filler"]
    # Everything has a name: "company_name" is sought as a company.
    telling = (
        [word for word in name if word not in filler and "title" not in meanings_of(word)] if len(name) > 1 else []
    )
    parts = [word for word in telling if len(word) > 2]
    wholes = [whole, *telling] if len(telling) == 1 else [whole]
    weighted: list[tuple[Iterable[str], float]] = [
        ([word for word in words_of(field.description) if len(word) > 2 and word not in filler], _DESCRIBED),
        (_synonyms(parts), _DESCRIBED if field.labels else _WORD_SYNONYM),
        (language_words("types").get(field.type, []), _DESCRIBED if field.labels else _WORD_SYNONYM),
        (parts, _DESCRIBED if field.labels else _NAME_WORD),
        ([*wholes, *_synonyms(wholes)], _SYNONYM),
        ([field.name, whole, "".join(name), *field.labels], _OWN),
    ]
    return {term: weight for terms, weight in weighted for term in terms}


def _synonyms(terms: Iterable[str]) -> list[str]:
    return [word for term in terms for group in meanings_of(term) for word in language_words("synonyms")[group]]


class Vocabulary:
    def __init__(self, fields: Sequence[Field], record_name: str = "") -> None:
        self._kind = frozenset(words_of(record_name))
        self.nothing: Similarity = np.zeros((2, len(fields)), dtype=np.float32)
        self._terms: dict[str, Similarity] = defaultdict(self.nothing.copy)
        written: dict[str, None] = {}
        for at, field in enumerate(fields):
            unlike = dict.fromkeys(field.unlike, 1.0)
            for row, terms in enumerate((_terms_of(field, record_name), unlike)):
                for term, weight in terms.items():
                    if key := " ".join(words_of(term)):
                        self._terms[key][row, at] = max(self._terms[key][row, at], weight)
                    if row == 0 and weight >= _SYNONYM and key:
                        written[term.replace("_", " ").lower()] = None
        self._terms = dict(self._terms)
        for likeness in self._terms.values():
            # "Area" is a weak sign of a land area only as long as no field is the area itself.
            # Nor is "Synopsis" the description where another field is the synopsis.
            for weight in (_SYNONYM, _OWN):
                if likeness[0].max() >= weight:
                    likeness[0, likeness[0] < weight] = 0
        inner = [key for key in self._terms if _UNSPACED.search(key) or len(key) >= _SHORTEST_IN_COMPOUND]
        # A part of a compound is longer than a prefix: "relocation" is no location.
        self._within_words = re.compile(rf"(?<!\b[a-z])(?<!\b[a-z][a-z])(?:{_any_of(inner).pattern})")
        self._in_text = _any_of(written, as_words=True)
        self._acronyms = {label for field in fields for label in field.labels if label.isupper()}
        self._of_label: dict[str, Similarity] = {}
        self._of_names: dict[str, Similarity] = {}

    def of_label(self, text: str) -> Similarity:
        if (likeness := self._of_label.get(text)) is None:
            likeness = self._of_label[text] = self._compare(words_of(text))
        return likeness

    def of_names(self, names: str) -> Similarity:
        """The best of several names, such as the classes of an element."""
        if (likeness := self._of_names.get(names)) is None:
            likeness = self._of_names[names] = self.best(map(self.of_label, names.split()))
        return likeness

    def best(self, likenesses: Iterable[Similarity]) -> Similarity:
        best = self.nothing
        for likeness in likenesses:
            if likeness is not self.nothing:
                best = likeness if best is self.nothing else np.maximum(best, likeness)
        return best

    def names_kind(self, names: str) -> bool:
        return not self._kind.isdisjoint(words_of(names))

    def knows(self, label: str) -> bool:
        likeness = self.of_label(label)
        return likeness is not self.nothing and bool(likeness[0].any())

    def labels_in(self, text: str) -> list[str]:
        """The fields' labels that stand in running text, as they are written there."""
        lowered = text.lower()
        if len(lowered) != len(text):
            return []
        found = (text[match.start() : match.end()] for match in self._in_text.finditer(lowered))
        # "HOA" may be written "hoa", but "Hoa" is a name.
        return [label for label in found if not (label.istitle() and label.upper() in self._acronyms)]

    def _compare(self, words: tuple[str, ...]) -> Similarity:
        """A term counts fully if it is the whole text, and for less the more else there is. Two terms add up."""
        whole = " ".join(word for word in words if not word.isdigit()) or " "
        # A word with a meaning of its own is no compound: a subtitle is not a title.
        compounds = " ".join(word for word in words if (word,) not in _groups_by_term())
        shares = {term: 1.0 if _UNSPACED.match(term) else 0.8 for term in self._within_words.findall(compounds)}
        for start in range(len(words)):
            for end in range(start + 1, min(start + _LONGEST_TERM, len(words)) + 1):
                if (term := " ".join(words[start:end])) in self._terms:
                    shares[term] = 1.0
        base = 0.4 if len(words) <= 5 else 0.25  # a sentence is no label
        found = [
            self._terms[term] * (1.0 if len(term) >= len(whole) else share * (base + 0.5 * len(term) / len(whole)))
            for term, share in shares.items()
            if not any(
                term != longer and term in longer and self._terms[longer][0].max() >= _SYNONYM for longer in shares
            )
        ]
        if len(found) < 2:
            return found[0] if found else self.nothing
        *_, second, best = np.sort(found, axis=0)
        return np.asarray(np.maximum(best, np.minimum(best + 0.7 * second, _SYNONYM)))


def _any_of(terms: Iterable[str], *, as_words: bool = False) -> re.Pattern[str]:
    """One pattern for all terms, grouped by first letter, which is several times faster than a flat list."""
    by_letter: dict[str, list[str]] = defaultdict(list)
    for term in sorted(terms, key=len, reverse=True):
        spaced = as_words and not _UNSPACED.search(term) and term[-1].isalpha()
        by_letter[term[0]].append(re.escape(term[1:]) + (r"(?:\(s\)|s)?(?![^\W\d])" if spaced else ""))
    groups = [
        re.escape(letter)
        + (r"(?<![^\W\d].)" if as_words and not _UNSPACED.match(letter) else "")
        + f"(?:{'|'.join(rests)})"
        for letter, rests in by_letter.items()
    ]
    return re.compile("|".join(groups) or "(?!)")
