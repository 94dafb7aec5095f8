"""Gives proposed fields the names and types that a person would write."""

import re
from collections.abc import Sequence

from gleanery.learn.align.outline import Box
from gleanery.learn.columns import Column
from gleanery.learn.suggest.types import type_of
from gleanery.learn.vocabulary import meanings_of, words_of
from gleanery.recipe.cutting import split
from gleanery.schema import Field, FieldType
from gleanery.values import Format

TITLE = Field(name="title")

_MAX_FIELDS = 20
_LONGEST_NAME = 40  # bytes, so that it fits a column of any database
_MAX_WORDS = 4
_NO_NAME = re.compile(r"[!！,、。\d]|\s.*[?？]|^[A-Za-z]$")
_NAME_OF_TYPE: dict[FieldType, str] = {"money": "price"}
_TYPES_THAT_NAME: tuple[FieldType, ...] = ("money", "date", "time", "area", "duration", "email", "phone", "address")
# In a class, these are far more often words of the layout than names of a value.
_LAYOUT_WORDS = frozenset({
    "active", "area", "body", "closed", "component", "end", "feature", "fit", "flag", "format", "height", "image",
    "key", "layout", "light", "mode", "order", "position", "record", "result", "round", "scale", "screen", "size",
    "start", "title", "weight", "width",
})  # fmt: skip


class Proposals:
    """Fields by name. No two mean the same or have the same text, or one a part of the other's."""

    def __init__(self, format: Format) -> None:
        self.fields: dict[str, Field] = {}
        self.format = format
        self.seen: dict[str, Sequence[str]] = {}
        """The texts that each field was proposed for."""
        self._texts: set[str] = set()
        self._boxes: set[Box] = set()

    def add(self, label: str, texts: Sequence[str], *, many: bool = False) -> None:
        """Add the field that the page calls `label`, unless it is there already."""
        name = "_".join(re.findall(r"[^\W_]+", label.lower())).encode()[:_LONGEST_NAME].decode(errors="ignore")
        name = name.strip("_")
        if name and name not in self.fields and len(self.fields) < _MAX_FIELDS:
            type = "text" if many or name == TITLE.name else type_of(texts, self.format, label)
            labels = () if name.replace("_", " ") == label.lower() else (label,)
            self.fields[name] = Field(name=name, type=type, many=many, labels=labels)
            self.seen[name] = texts

    def add_column(self, label: str, column: Column) -> None:
        before = len(self.fields)
        if not self.has(column) and label not in self._texts:
            self.add(label, column.texts, many=label != TITLE.name and holds_a_list(column))
        if len(self.fields) > before:
            self._texts.add(" ".join(column.first.text.split()))
            self._boxes |= {column.first.box} if column.first.box and not column.first.whole else set()

    def has(self, column: Column) -> bool:
        box = column.first.box
        is_within = box is not None and not self._boxes.isdisjoint(box.upwards())
        return is_within or " ".join(column.first.text.split()) in self._texts

    def has_meaning(self, name: str) -> bool:
        return has_meaning(self.fields, name)


def has_meaning(fields: dict[str, Field], name: str) -> bool:
    """Tell whether one of the fields has this name, or another word for it."""
    meanings = set(meanings_of(name))
    return any(name == other or not meanings.isdisjoint(meanings_of(other)) for other in fields)


def may_be_name(label: str) -> bool:
    """Tell a label from a sentence, a question or a heading that holds a value."""
    is_short = len(label.split()) <= _MAX_WORDS and len(label.encode()) <= _LONGEST_NAME
    return is_short and not _NO_NAME.search(label)


def name_without_label(column: Column, proposals: Proposals) -> str | None:
    """Name a value by its type, or by a word of the glossary in its class."""
    box, type = column.first.box, type_of(column.texts, proposals.format)
    around = [outer for outer in box.core.upwards() if outer.parent and outer.core is box.core] if box else []
    words = [word for outer in around for word in reversed(words_of(outer.names)) if word.isalpha()]
    names = [word for word in words if word in meanings_of(word) and word not in _LAYOUT_WORDS]
    if type in _TYPES_THAT_NAME:
        names = [_NAME_OF_TYPE.get(type, type)]
    return next((name for name in names if not proposals.has_meaning(name)), None)


def holds_a_list(column: Column) -> bool:
    def is_divided(text: str, mark: str) -> bool:
        parts = split(text, mark)
        return len(parts) > 2 and len(text) < 20 * len(parts) and not any(map(str.isdecimal, parts))

    texts, box = column.texts, column.first.box
    if box and len(box.kids) > 1 and all(kid.tag == "li" for kid in box.kids):
        return True
    return 2 * sum(any(is_divided(text, mark) for mark in "、,") for text in texts) > len(texts)
