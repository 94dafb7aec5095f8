"""The page classifier's input on a schema: how many of its fields one page seems to hold, by names and types."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gleanery.explore.pages.naming import KindName
from gleanery.explore.pages.segments import Segment, Segments, Zone
from gleanery.learn.meaning.types import likely_type
from gleanery.learn.trials import telling
from gleanery.learn.vocabulary import Vocabulary
from gleanery.page import Page
from gleanery.schema import Field, Schema
from gleanery.values import Format, find

Vector = NDArray[np.float32]

LABEL, NAME, KEY, VALUE = range(4)
"""The kinds of clue: a visible label, a name in the markup, a key in embedded data, and a value of the right look."""

_TRUST = np.array([[0.85], [0.7], [0.8], [1.0]], dtype=np.float32)
# How much a bare value of the type says. Any page has dates; few have floor areas.
_TELLING = {"money": 0.6, "area": 0.7, "date": 0.4, "duration": 0.35, "address": 0.4, "phone": 0.35, "email": 0.35}
_NOT_THE_SUBJECT = re.compile(r"WebSite|WebPage|BreadcrumbList|Organization|ImageObject|SiteNavigation|Person")
_TABLE_HEAD = np.float32(0.7)  # a label outside the rows may be a column's, or a filter's
_NOISE = 0.3  # weaker hints would add up over a long schema
_LONGEST_LABEL = 40
_LONGEST_VALUE_LINE = 120
_MAX_VALUE_LINES = 150
_SHELL = 300  # with less text than this, a page's content is in its scripts
_MAX_KEYS = 1500


class Clue(NamedTuple):
    kind: int
    strengths: Vector
    """For each field."""
    start: int
    end: int


@dataclass(frozen=True)
class Fit:
    own: Vector
    """For each kind of clue and each field, the strongest outside cards and boilerplate."""
    listed: Vector
    """The same, for clues that recur in like blocks."""


@dataclass(frozen=True)
class Clues:
    """All that hints at the fields on one page."""

    in_text: list[Clue]
    embedded: Fit
    named_by: dict[str, float]
    """How far the page's `url`, `type`, `markup` and `title` name the schema's kind of record."""

    def fit(self, zones: Sequence[Zone], repeated: Sequence[bool]) -> Fit:
        own, once, listed = self.embedded.own.copy(), self.embedded.listed.copy(), self.embedded.listed.copy()
        heads = np.zeros_like(own[LABEL])
        for kind, strengths, start, end in self.in_text:
            if zones[start] == "own" or zones[end - 1] == "own":
                np.maximum(own[kind], strengths, out=own[kind])
            if zones[start] == "card":
                np.maximum(listed[kind], strengths, out=listed[kind])
            elif repeated[start]:  # the rows of one record's table each have another label
                np.maximum(listed[kind], np.minimum(once[kind], strengths), out=listed[kind])
                np.maximum(once[kind], strengths, out=once[kind])
            elif kind == LABEL and zones[start] == "own":
                np.maximum(heads, strengths, out=heads)
        if any(repeated):
            np.maximum(listed[LABEL], _TABLE_HEAD * heads, out=listed[LABEL])
        return Fit(own, listed)


class SchemaProbe:
    """Looks for one schema's fields on pages."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.fields = list(schema.fields.values())
        weights = np.array([telling(field, schema) for field in self.fields], dtype=np.float32)
        # People name first what matters most.
        self.weights: Vector = weights / np.minimum(2, 1 + 0.15 * (weights.cumsum() - weights))
        self._vocabulary = Vocabulary(self.fields, schema.name)
        self._kind = KindName(schema.name)
        types = [None if field.fields else likely_type(field) for field in self.fields]
        self._of_type = {
            type: self._only([own == type for own in types], strength)
            for type, strength in _TELLING.items()
            if type in types
        }
        self._known_values = [
            (regex, self._only([other is field for other in self.fields], 0.5))
            for field in self.fields
            if (regex := _known_values_of(field))
        ]

    def held(self, clues: Vector) -> Vector:
        """For each field, how sure these clues together make it."""
        held = 1 - np.prod(1 - _TRUST * clues, axis=0)
        return np.asarray(held * (held >= _NOISE), dtype=np.float32)

    def share(self, held: Vector) -> float:
        """From 0 to 1. No site states all the fields of a long schema, so a long one needs a smaller part."""
        total, found = float(self.weights.sum()), float(held @ self.weights)
        given = min(0.3, max(0.0, (1 - total) / 2))  # any page has a title and a picture
        return given + (1 - given) * min(1.0, found / min(total, 1.5 + total / 3, 3)) if total else given

    def signs(self, clues: Clues, segments: Segments) -> list[float]:
        """The fit, as numbers that mean the same for any schema."""
        fit = clues.fit(
            [piece.zone for piece in segments.pieces],
            [piece.repeated and piece.zone != "boilerplate" for piece in segments.pieces],
        )
        shares = map(self.share, (self.held(fit.own), self.held(fit.listed), fit.own[LABEL], fit.own[VALUE]))
        return [*shares, *clues.named_by.values()]

    def clues(self, page: Page, segments: Segments) -> Clues:
        found = [*self._labels(segments.pieces), *self._values(segments.pieces, page.language)]
        for names, start, end in segments.names:
            if (likeness := self._vocabulary.of_names(names)) is not self._vocabulary.nothing:
                found.append(Clue(NAME, _sharpened(likeness[0]), start, end))
        return Clues(found, self._embedded(page, segments), self._kind.named_by(page, segments))

    def _only(self, chosen: list[bool], strength: float) -> Vector:
        """For the first of the chosen fields alone."""
        strengths = np.zeros(len(chosen), dtype=np.float32)
        strengths[chosen.index(True)] = strength
        return strengths

    def _labels(self, pieces: list[Segment]) -> Iterator[Clue]:
        for at, piece in enumerate(pieces):
            label = re.split("[:：]", piece.text, maxsplit=1)[0]
            if piece.zone != "boilerplate" and len(label) <= _LONGEST_LABEL:
                likeness = self._vocabulary.of_label(label)
                if likeness is not self._vocabulary.nothing:
                    is_link = piece.href is not None and piece.tag != "th"
                    yield Clue(LABEL, _sharpened(likeness[0]) * np.float32(0.4 if is_link else 1), at, at + 1)

    def _values(self, pieces: list[Segment], language: str) -> Iterator[Clue]:
        format, budget = Format(language), {"own": _MAX_VALUE_LINES, "card": _MAX_VALUE_LINES // 3, "boilerplate": 0}
        start = 0
        for end, piece in enumerate(pieces, 1):
            if end < len(pieces) and pieces[end].line == piece.line:
                continue
            text = " ".join(part.text for part in pieces[start:end])
            if budget[piece.zone] and len(text) <= _LONGEST_VALUE_LINE:
                yield from (
                    Clue(VALUE, strengths, start, end) for regex, strengths in self._known_values if regex.search(text)
                )
                if re.search(r"[\d@]", text):
                    budget[piece.zone] -= 1
                    for type, strengths in self._of_type.items():
                        if (reading := find(type, text, format)) and reading.marked:
                            yield Clue(VALUE, strengths, start, end)
            start = end

    def _embedded(self, page: Page, segments: Segments) -> Fit:
        subjects = [item for type, item in page.embedded.json_ld.items() if self._may_be_subject(type)]
        if sum(len(piece.text) for piece in segments.pieces if piece.zone != "boilerplate") < _SHELL:
            subjects += page.embedded.state.values()
        fit = Fit(*np.zeros((2, len(_TRUST), len(self.fields)), dtype=np.float32))
        for key, is_listed in set(_keys_in(subjects)):
            row = (fit.listed if is_listed else fit.own)[KEY]
            np.maximum(row, _sharpened(self._vocabulary.of_label(key)[0]), out=row)
        return fit

    def _may_be_subject(self, type: str) -> bool:
        return not _NOT_THE_SUBJECT.match(type) or self._kind.likeness(type) > 0.8


def _sharpened(likeness: Vector) -> Vector:
    """One clue speaks for one field, the likeliest."""
    sharpened = np.zeros_like(likeness)
    best = likeness.argmax()
    sharpened[best] = min(1.0, max(0.0, 2 * float(likeness[best]) - 0.6))
    return sharpened


def _known_values_of(field: Field) -> re.Pattern[str] | None:
    known = [*field.examples, *field.choices, *(wording for wordings in field.choices.values() for wording in wordings)]
    parts = [rf"(?<![a-z]){re.escape(value)}(?![a-z])" for value in known if len(value) > 3 or not value.isascii()]
    return re.compile("|".join(parts), re.IGNORECASE) if parts else None


def _keys_in(data: list[Any]) -> Iterator[tuple[str, bool]]:
    """Each key that has a value, and whether it belongs to one of many like objects."""
    pending: list[tuple[Any, bool]] = [(item, False) for item in data]
    for at, (item, is_listed) in enumerate(pending):  # grows with each object and list
        if at > _MAX_KEYS:
            return
        if isinstance(item, list):
            pending += [(member, is_listed or len(item) >= 3) for member in item[:3]]
        elif isinstance(item, dict):
            yield from ((str(key), is_listed) for key, value in item.items() if value)
            pending += [(value, is_listed) for value in item.values() if isinstance(value, dict | list)]
