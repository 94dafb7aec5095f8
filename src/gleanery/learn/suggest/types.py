"""The type that a column's texts have."""

import re
from collections.abc import Sequence

from gleanery.learn.features.sample import find_value
from gleanery.learn.vocabulary import meanings_of
from gleanery.schema import FieldType
from gleanery.values import Format

_MIN_AGREEING = 0.7
_PROVEN_TYPES: tuple[FieldType, ...] = ("money", "area", "date", "time", "duration", "email", "phone", "address")
# Such as 60% or 6戸. With a Latin letter, a leading zero or seven digits in a row, it is a code.
_BARE_NUMBER = re.compile(r"(?!0\d|\d{7})\d[\d.,]*[^A-Za-zＡ-Ｚａ-ｚ\d]{0,2}")
_SHORTHAND = re.compile(r"\d ?[kKmM]\b")


def type_of(texts: Sequence[str], format: Format, label: str = "") -> FieldType:
    """Return the type that most of a column's texts have."""

    def holds(type: FieldType, *, proven: bool) -> bool:
        readings = [(find_value(type, text, format), text) for text in texts]
        if proven:
            fitting = sum(bool(r and r.marked and 3 * (r.end - r.start) >= len(text)) for r, text in readings)
        else:
            fitting = sum(bool(r and _BARE_NUMBER.fullmatch(text)) for r, text in readings)
        return fitting >= _MIN_AGREEING * sum(
            any(map(str.isdigit, text)) or "@" in text for text in texts
        ) and 3 * fitting > len(texts)

    if all(text.startswith(("http://", "https://", "www.")) for text in texts):
        return "url"
    bare: tuple[FieldType, ...] = ("year", "integer", "number")
    proven = next((type for type in _PROVEN_TYPES if holds(type, proven=True)), None)
    # "2700K" is a price in a shop's shorthand, and also a temperature.
    if proven == "money" and label and all(map(_SHORTHAND.search, texts)) and "price" not in meanings_of(label):
        return "text"
    return proven or next((type for type in bare if holds(type, proven=False)), "text")
