"""A field such as `salary_max` takes one end of a range of amounts."""

import re
from decimal import Decimal
from functools import cache
from typing import Any, Literal

from gleanery.values.dates.relative import words_apart
from gleanery.values.glossary import glossary_of
from gleanery.values.model import Format, Reading, Value
from gleanery.values.reading import find

End = Literal["low", "high"]

AMOUNTS = ("money", "area", "integer", "number")

_UNIT = re.compile(r" ?[^\s\d~–-]{0,4}")
_LONGEST_SIGN = 4  # before the second amount, as " US$"


@cache
def end_named(field_name: str) -> tuple[End | None, str]:
    """Return the end of a range that a field's name asks for, and the rest of the name."""
    name = words_apart(field_name).replace("_", " ")
    for word in glossary_of(None).lexicon("range_ends").within(name):
        rest = f"{name[: word.start]} {name[word.end :]}".split()
        if word.end == len(name) or name[word.start : word.end] not in ("from", "to"):  # `distance_to_station`
            return word.meaning, " ".join(rest)
    return None, name


def parse_end(type: str, text: str, format: Format, end: End) -> Value | None:
    """Return that end of the text's range. A single amount is both its ends, unless it is "up to" so much."""
    if not (found := find(type, text, format)):
        return None
    if end == "low" and glossary_of(format.language).lexicon("at_most").before(text.lower(), found.start):
        return None
    if isinstance(found.value, dict):
        return at_end(found.value, end)
    return _upper_number(type, found, text, format) if end == "high" else found.value


def at_end(measure: dict[str, Any], end: End | None) -> dict[str, Any]:
    """Return that end of a range of money or areas; with no `end`, the whole."""
    if not end or "max" not in measure:
        return measure
    amount = measure["max" if end == "high" else "amount"]
    return {part: value for part, value in measure.items() if part != "max"} | {"amount": amount}


def _upper_number(type: str, low: Reading, text: str, format: Format) -> Value:
    joints, plain = glossary_of(format.language).lexicon("range"), re.sub("[–—〜～]", "-", text).lower()
    unit = _UNIT.match(plain, low.end)
    joint = joints.after(plain, low.end) or (unit and joints.after(plain, unit.end()))
    high = find(type, text[joint.end :], format) if joint else None
    is_upper = high and high.start <= _LONGEST_SIGN and Decimal(str(high.value)) > Decimal(str(low.value))
    return high.value if high and is_upper else low.value
