"""Finds typed letters inside a column's values, whatever their case, accents and width."""

from collections import defaultdict
from functools import cache
from itertools import chain
from typing import Any

from sqlalchemy import Boolean, ColumnElement, Connection, Text, cast, or_

from gleanery.search.analysis import normalised, unmarked

# Latin, Greek and Cyrillic, Vietnamese, and the full-width and half-width forms.
_ALPHABETS = (range(0x21, 0x530), range(0x1E00, 0x1F00), range(0xFF01, 0xFF9E))


def contains(connection: Connection, column: ColumnElement[Any], typed: str) -> ColumnElement[bool]:
    """Each letter becomes a class of its forms, since the two databases fold case differently and no accent."""
    is_sqlite = connection.dialect.name == "sqlite"
    text = cast(column, Text)

    def holds(spelling: str) -> ColumnElement[bool]:
        pattern = "".join(map(_as_glob if is_sqlite else _as_regex, map(_forms_of, spelling)))
        return text.op("GLOB", return_type=Boolean)(f"*{pattern}*") if is_sqlite else text.regexp_match(pattern)

    # One letter may fold to several, as ß and ㎡ do.
    plain = normalised(typed)
    return or_(
        *map(holds, dict.fromkeys((plain, plain.replace("ss", "ß"), plain if len(plain) == len(typed) else typed)))
    )


def _forms_of(letter: str) -> str:
    return _forms().get(_plain(letter), letter)


def _plain(letter: str) -> str:
    return unmarked(normalised(letter)) or letter


@cache
def _forms() -> dict[str, str]:
    forms: dict[str, set[str]] = defaultdict(set)
    for letter in map(chr, chain(*_ALPHABETS)):
        if len(plain := _plain(letter)) == 1:
            forms[plain] |= {plain, letter}
    return {plain: "".join(sorted(letters)) for plain, letters in forms.items()}


def _as_glob(forms: str) -> str:
    # In a class, ] is itself only in the first place, which sorting gives it, and ^ in any other.
    return f"[{forms[::-1] if forms[0] == '^' else forms}]" if len(forms) > 1 else forms


def _as_regex(forms: str) -> str:
    return "[" + "".join(f"\\U{ord(letter):08x}" for letter in forms) + "]"
