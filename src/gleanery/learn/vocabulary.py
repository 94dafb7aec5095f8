"""How much a label, a class name or a key is like each of a schema's fields, by its spelling or its meaning."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import pairwise, takewhile

import numpy as np
from numpy.typing import NDArray

from gleanery.heap import learning_cache
from gleanery.learn.meaning.glossary import is_term, meanings_of, senses_of, terms_of
from gleanery.learn.meaning.language_files import language_words
from gleanery.learn.meaning.terms import Terms
from gleanery.learn.meaning.vectors import WIDTH, Vector, literal_vector_of, vector_of
from gleanery.learn.meaning.words import UNSPACED, without_accents, words_of
from gleanery.learn.normalise import plain
from gleanery.learn.precedents import known_labels, known_values
from gleanery.schema import Field

__all__ = ["Similarity", "Vocabulary", "meanings_of", "own_words", "words_of"]

Similarity = NDArray[np.float32]
"""Two rows with a number from 0 to 1 for each field: how like it a text is, and how like its `unlike` labels."""

EXACT = 0.94
"""From this likeness on, a label is the field's own word, or a translation of it."""
_LONGEST_TERM = 4
_LONGEST_LABEL = 5  # words
_LONGEST_NUMBER = 4
_SHORTEST_IN_COMPOUND = 5
_SHORTEST_IN_ANY_LANGUAGE = 6  # "pays" and "data" are other words in English
_OWN, _SYNONYM, _NAME_WORD, _WORD_SYNONYM, _DESCRIBED = 1.0, 0.85, 0.65, 0.55, 0.35
_TRANSLATION, _MAIN_WORDS, _SPELLED_ALIKE, _BY_ICON = 0.95, 0.9, 0.85, 0.75
# From this nearness in meaning to that, a label's likeness rises from _DESCRIBED to nearly a synonym's.
_NEAR, _NEAREST, _BY_MEANING = 0.55, 0.85, 0.8
_TOGETHER, _ALONE = 0.95, 0.75


def _main_words(words: tuple[str, ...]) -> tuple[str, ...]:
    """Return "rooms" for "Number of rooms", "rent" for "Rent without heating", and nothing for "Not included"."""
    table = language_words("words")
    words = tuple(takewhile(lambda word: word not in table["negations"], words))
    rests = (words[size:] for size in (2, 1) if len(words) > size and " ".join(words[:size]) in table["counting"])
    return next(rests, words)


def own_words(field: Field, record_name: str) -> Sequence[str]:
    """The words of its name: a book's "book_title" is its title. But a job's "job_type" is no mere type."""
    rest = _without_kind(field, record_name)
    of_whole, of_rest = set(meanings_of(field.name)), meanings_of(" ".join(rest))
    return words_of(field.name) if of_whole and of_whole.isdisjoint(of_rest) and "title" not in of_rest else rest


def _without_kind(field: Field, record_name: str) -> Sequence[str]:
    return [word for word in words_of(field.name) if word not in words_of(record_name)] or words_of(field.name)


def _terms_of(field: Field, record_name: str, language: str) -> dict[str, float]:
    """The words that may label a field, each with how far it is trusted."""
    name = own_words(field, record_name)
    whole, filler = " ".join(name), language_words("words")["filler"]
    filler = filler + language_words("types")["url"] * (field.type in ("url", "image"))
    # Everything has a name and a link: "company_name" is sought as a company, and "ticket_url" as tickets.
    telling = (
        [word for word in name if word not in filler and "title" not in meanings_of(word)] if len(name) > 1 else []
    )
    parts = [word for word in telling if len(word) > 2]
    wholes = [whole, *telling] if len(telling) == 1 else [whole]
    numbers = language_words("words")["number"]  # "case_number" is written "Case No."
    wholes += [" ".join((*name[:-1], word)) for word in numbers] if len(name) > 1 and name[-1] in numbers else []
    wholes += [" ".join(pair) for pair in pairwise(name) if len(name) > 2 and any(map(str.isdigit, pair))]
    most_for_parts = _DESCRIBED if field.labels else _WORD_SYNONYM
    weighted: list[tuple[Iterable[str], float]] = [
        ([word for word in words_of(field.description) if len(word) > 2 and word not in filler], _DESCRIBED),
        (language_words("types").get(field.type, []), most_for_parts),
        (parts, _DESCRIBED if field.labels else _NAME_WORD),
        ([*wholes, *known_labels(field)], _SYNONYM),
        ([field.name, whole, "".join(name), *field.labels], _OWN),
    ]
    found = [(term, weight) for terms, weight in weighted for term in terms]
    found += [pair for term in {field.name, *wholes} for pair in _synonyms(term, language)]
    if (rest := " ".join(_without_kind(field, record_name))) != whole:
        found += [(rest, _SYNONYM), *((term, min(weight, _NAME_WORD)) for term, weight in _synonyms(rest, language))]
    # Where the glossary has the whole name, it says more than the parts: a start date is not any date.
    if not meanings_of(whole):
        found += [
            (term, most_for_parts) for part in parts for term, weight in _synonyms(part, language) if weight >= _SYNONYM
        ]
    return dict(sorted(found, key=lambda pair: pair[1]))


def _synonyms(text: str, language: str) -> Iterator[tuple[str, float]]:
    """The other labels of the text's concepts. If one concept is named by it, the others count for less."""
    senses = senses_of(text)
    main = [sense for sense in senses if words_of(sense.concept) == words_of(text)]
    for sense in senses:
        weight = _DESCRIBED if sense.is_loose else _NAME_WORD if main and sense not in main else _SYNONYM
        translated = {"en"}
        for term in terms_of(sense.concept):
            is_translation = sense in main and term.language not in translated  # each language's first label
            translated.add(term.language)
            is_foreign = language and term.language not in ("en", language, sense.language) and term.text.isascii()
            if is_foreign and len(term.text) < _SHORTEST_IN_ANY_LANGUAGE:
                continue
            if not term.is_loose:
                yield term.text, _TRANSLATION if is_translation else weight
                if len(bare := without_accents(term.text)) >= _SHORTEST_IN_COMPOUND and bare != term.text:
                    yield bare, min(weight, _SYNONYM)
            elif weight == _SYNONYM:
                yield term.text, _WORD_SYNONYM


def _names_another(term: str, field: Field, fields: Sequence[Field]) -> bool:
    """A "Schedule" may be the type of employment, but not for a user who also asks for a `work_schedule`."""
    is_its_own = term in words_of(field.name) or term in map(str.lower, field.labels)
    return not is_its_own and any(
        other.type == field.type and not other.labels and words_of(other.name)[1:][-1:] == (term,) for other in fields
    )


def _meaning_of(field: Field, record_name: str) -> list[Vector]:
    """The vectors that a label of the field may be near: of its name, its labels and its description."""
    whole = " ".join(own_words(field, record_name))
    # Among many labels, one is near almost any word of the trade, so each counts for less than all together.
    labels = [vector_of(label) for label in (*field.labels, *known_labels(field)) if _is_wordy(label)]
    hints = [*labels, vector_of(field.description)]
    together = np.sum([vector_of(whole), *labels], axis=0)
    together /= np.linalg.norm(together) or 1
    names = [vector_of(whole), literal_vector_of(whole), vector_of(field.name)]
    return [*names, together * _TOGETHER, *(hint * _ALONE for hint in hints)]


def _is_wordy(text: str) -> bool:
    """An abbreviation or a class such as `mt9` has no meaning that the vectors could know."""
    return not text.isascii() or any(len(word) > 3 and word.isalpha() for word in words_of(text))


def _numbers_in(words: tuple[str, ...]) -> set[str]:
    """Return those that may tell like fields apart, as a year or a size does."""
    return {word for word in words if word.isdigit() and len(word) <= _LONGEST_NUMBER}


def _yield_to_better(likenesses: Vector, fields: Sequence[Field]) -> None:
    """The label "Area" is a weak sign of a land area only as long as no field of that type is the area itself."""
    same_type = np.array([field.type == other.type for field in fields for other in fields], dtype=bool)
    for weight in (_SYNONYM, _OWN):
        is_as_good = likenesses >= weight
        likenesses[is_as_good @ same_type.reshape(len(fields), len(fields)) & ~is_as_good] = 0


class Vocabulary:
    """With the pages' `language`, the short labels of other languages are not sought."""

    def __init__(self, fields: Sequence[Field], record_name: str = "", language: str = "") -> None:
        self._kind = frozenset(words_of(record_name))
        self.nothing: Similarity = np.zeros((2, len(fields)), dtype=np.float32)
        self._terms: dict[str, Similarity] = defaultdict(self.nothing.copy)
        written: dict[str, None] = {}
        for at, field in enumerate(fields):
            like = _terms_of(field, record_name, language.partition("-")[0])
            like = {term: weight for term, weight in like.items() if not _names_another(term, field, fields)}
            for row, terms in enumerate((like, dict.fromkeys(field.unlike, 1.0))):
                for term, weight in terms.items():
                    if key := " ".join(words_of(term)):
                        self._terms[key][row, at] = max(self._terms[key][row, at], weight)
                    if row == 0 and weight >= _SYNONYM and len(key) > 1:
                        written[term.replace("_", " ").lower()] = None
        table = np.array([*self._terms.values()], dtype=np.float32).reshape(len(self._terms), *self.nothing.shape)
        _yield_to_better(table[:, 0], fields)
        self._terms = dict(zip(self._terms, table, strict=True))
        meanings = [_meaning_of(field, record_name) for field in fields]
        self._meanings = np.array([vector for vectors in meanings for vector in vectors]).reshape(-1, WIDTH)
        self._first_meanings = np.cumsum([0, *map(len, meanings)])[:-1]
        inner = [key for key in self._terms if len(key) >= (2 if UNSPACED.search(key) else _SHORTEST_IN_COMPOUND)]
        self._inner, self._written = Terms(inner), Terms(written)
        self._acronyms = {label for field in fields for label in field.labels if label.isupper()}
        self._numbers = {at: own for at, field in enumerate(fields) if (own := _numbers_in(words_of(field.name)))}
        self._values = {at: known for at, field in enumerate(fields) if (known := known_values(field))}
        self._forget()

    def _forget(self) -> None:
        self._of_label: dict[str, Similarity] = {}
        self._of_names: dict[str, Similarity] = {}
        self._strongest: dict[str, float] = {}
        self._nearness: dict[str, Vector] = {}

    @staticmethod
    def of(fields: Sequence[Field], record_name: str = "", language: str = "") -> "Vocabulary":
        """Like the constructor, but it builds the tables only once for the many trials of a survey."""
        vocabulary = copy(_built(pickle.dumps(list(fields)), record_name, language))  # fields have no hash
        vocabulary._forget()
        return vocabulary

    def of_label(self, text: str) -> Similarity:
        if (likeness := self._of_label.get(text)) is None:
            likeness = self._compare(words := words_of(text))
            if likeness is self.nothing or likeness.max() < _SYNONYM:
                likeness = self._of_loose_label(likeness, text, words)
            if self._numbers and likeness is not self.nothing and (numbers := _numbers_in(words)):
                likeness = likeness.copy()  # "60 min" is no label of `price_30_min`
                likeness[0, [at for at, own in self._numbers.items() if own.isdisjoint(numbers)]] = 0
            self._of_label[text] = likeness
        return likeness

    def nearness(self, text: str) -> Vector:
        """For each field, how near the text is to it in meaning: about 0 if unrelated, and at most 1."""
        if (near := self._nearness.get(text)) is None:
            near = self._nearness[text] = np.maximum.reduceat(self._meanings @ vector_of(text), self._first_meanings)
        return near

    def of_names(self, names: str) -> Similarity:
        """The best of several names, such as the classes of an element."""
        if (likeness := self._of_names.get(names)) is None:
            likeness = self._of_names[names] = self.best(map(self.of_label, names.split()))
        return likeness

    def of_icon(self, names: str) -> Similarity:
        """Like `of_names`, but a picture also stands for what it usually marks: a clock for a time."""
        words, icons = set(words_of(names)), language_words("icons")
        meant = [self.of_label(label) for label, pictures in icons.items() if not words.isdisjoint(pictures)]
        return self.best([self.of_names(names), *(_BY_ICON * each for each in meant if each is not self.nothing)])

    def best(self, likenesses: Iterable[Similarity]) -> Similarity:
        best = self.nothing
        for likeness in likenesses:
            if likeness is not self.nothing:
                best = likeness if best is self.nothing else np.maximum(best, likeness)
        return best

    def names_kind(self, names: str) -> bool:
        return not self._kind.isdisjoint(words_of(names))

    def strongest(self, label: str) -> float:
        """How like the label is to the field that it is most like."""
        if (most := self._strongest.get(label)) is None:
            most = self._strongest[label] = round(max(self.of_label(label)[0].tolist(), default=0.0), 6)
        return most

    def knows(self, label: str) -> bool:
        return self.strongest(label) > 0

    def labels_in(self, text: str) -> list[str]:
        """The fields' labels that stand in running text, as they are written there."""
        lowered = text.lower()
        if len(lowered) != len(text):
            return []
        found = (text[place] for place in self._written.as_words(lowered))
        # "HOA" may be written "hoa", but "Hoa" is a name.
        return [label for label in found if not (label.istitle() and label.upper() in self._acronyms)]

    def _of_loose_label(self, by_spelling: Similarity, text: str, words: tuple[str, ...]) -> Similarity:
        """Judge a label that is no term of the schema's or the glossary's, by its main words or by its meaning."""
        if len(words) > _LONGEST_LABEL:
            return by_spelling
        if (main := _main_words(words)) != words:
            likeness = self.of_label(" ".join(main))
            return likeness if likeness is self.nothing else likeness * np.float32(_MAIN_WORDS)
        # The word for the whole record is near the labels of many of its fields.
        if self._kind.issuperset(words) or not _is_wordy(text):
            return by_spelling
        if max((self._meanings @ vector_of(text)).tolist(), default=0) < _NEAR:
            return by_spelling
        near = np.interp(self.nearness(text), (_NEAR, _NEAREST), (_DESCRIBED, _BY_MEANING), left=0)
        near[[at for at, known in self._values.items() if plain(text) in known]] = 0  # "Petrol" is near `fuel`
        likeness = by_spelling.copy()
        likeness[0] = np.maximum(likeness[0], near * (1 - likeness[1]))
        return likeness

    def _compare(self, words: tuple[str, ...]) -> Similarity:
        """A term counts fully if it is the whole text, and for less the more else there is. Two terms add up."""
        if len(words) == 2 and (closed := "".join(words)) in self._terms:  # "LinkedIn", "Birth place"
            return self._terms[closed]
        whole = " ".join(word for word in words if not word.isdigit()) or " "
        # A word with a meaning of its own is no compound: a subtitle is not a title.
        compounds = " ".join(word for word in words if not is_term((word,)))
        shares = {term: 1.0 if UNSPACED.match(term) else 0.8 for term in self._inner.within_words(compounds)}
        if not shares and len(words) == 1 and (meant := next(self._inner.spelled_like(compounds), None)):
            return self._terms[meant] * np.float32(_SPELLED_ALIKE)
        for start in range(len(words)):
            for end in range(start + 1, min(start + _LONGEST_TERM, len(words)) + 1):
                if (term := " ".join(words[start:end])) in self._terms:
                    shares[term] = 1.0
        base = 0.4 if len(words) <= _LONGEST_LABEL else 0.25  # a sentence is no label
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


@learning_cache(32)
def _built(fields: bytes, record_name: str, language: str) -> Vocabulary:
    return Vocabulary(pickle.loads(fields), record_name, language)
