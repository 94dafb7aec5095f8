"""Finds typed letters inside a column's values, whatever their case, accents and width."""

import re
from collections import defaultdict
from functools import cache
from itertools import chain

from sqlalchemy import ColumnElement

from gleanery.errors import InputError
from gleanery.search.analysis import normalised, unmarked
from gleanery.store.records.cells import storable

# Latin, Greek and Cyrillic, Vietnamese, and the full-width and half-width forms.
_ALPHABETS = (range(0x21, 0x530), range(0x1E00, 0x1F00), range(0xFF01, 0xFF9E))
_MAX_WORDS = 12


def typed_words(text: str) -> list[str]:
    """Split a search into its words. Quotes keep several together."""
    words = [quoted or bare for quoted, bare in re.findall(r'"([^"]+)"|(\S+)', storable(text))]
    if len(words) > _MAX_WORDS:
        raise InputError(f"The search is too long. Give at most {_MAX_WORDS} words.")
    return words


def contains(text: ColumnElement[str], typed: str) -> ColumnElement[bool]:
    return text.regexp_match(pattern_of(typed))


def pattern_of(typed: str) -> str:
    """Each letter becomes a class of its forms, since the two databases fold case differently, and no accent."""
    plain = normalised(typed)
    # One letter may fold to several, as ß and ㎡ do.
    spellings = dict.fromkeys((plain, plain.replace("ss", "ß"), plain if len(plain) == len(typed) else typed))
    return "|".join("".join(map(_class_of, spelling)) for spelling in spellings)


def _class_of(letter: str) -> str:
    return "[" + "".join(f"\\U{ord(form):08x}" for form in _forms().get(_plain(letter), letter)) + "]"


def _plain(letter: str) -> str:
    return unmarked(normalised(letter)) or letter


@cache
def _forms() -> dict[str, list[str]]:
    forms: dict[str, set[str]] = defaultdict(set)
    for letter in map(chr, chain(*_ALPHABETS)):
        if len(plain := _plain(letter)) == 1:
            forms[plain] |= {plain, letter}
    return {plain: sorted(letters) for plain, letters in forms.items()}
