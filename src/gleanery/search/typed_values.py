"""Reads the value of a filter as its field's type: the whole of it, or not at all."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from gleanery.errors import InputError
from gleanery.schema import Field
from gleanery.search.query import Filter
from gleanery.values import Format, Reading, find
from gleanery.values.glossary import tables

_NO_CURRENCY = "XXX"  # ISO 4217's code for that; it keeps a language's own currency from being assumed
_MEANINGFUL = re.compile(r"\w|[-−]$")


def whole_value(field: Field, text: str, languages: Sequence[str]) -> Any:
    """Return the value, in the first language that reads all of the text; or None."""
    kind = "number" if field.type == "integer" else field.type
    for language in dict.fromkeys((*languages, "en", *tables())):
        if found := _whole(kind, text, Format(language, currency=_NO_CURRENCY)):
            if isinstance(found.value, dict) and found.value.get("currency") == _NO_CURRENCY:
                return found.value | {"currency": _implied_currency(text)}
            return found.value
    return None


def check_one_currency(wanted: Filter, currencies: Collection[str]) -> None:
    """Refuse a bare number where it would be compared with amounts in several currencies."""
    if len(currencies) > 1:
        raise InputError(
            f'"{wanted.field}" has amounts in {" and ".join(sorted(currencies))}, which are not converted. '
            f"Name the currency, as in {wanted.field}{wanted.operator}{wanted.value}{min(currencies)}, "
            "or choose one site."
        )


def _whole(kind: str, text: str, format: Format) -> Reading | None:
    found = find(kind, text, format)
    if found and not _MEANINGFUL.search(text[: found.start]) and not re.search(r"\w", text[found.end :]):
        return found
    return None


def _implied_currency(text: str) -> str | None:
    """Return the currency that goes with a word such as 万 or triệu. English words, such as k, imply none."""
    english = _whole("money", text, Format("en"))
    if english and isinstance(english.value, dict):
        return english.value["currency"]  # type: ignore[no-any-return]
    readings = (_whole("money", text, Format(language)) for language in tables())
    return next((found.value["currency"] for found in readings if found and isinstance(found.value, dict)), None)
