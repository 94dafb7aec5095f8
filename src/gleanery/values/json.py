"""JSON in which a Decimal is an exact number."""

import json
import os
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

# The encoder cannot be given a number's digits. So they pass as a string between marks that no page can know.
_MARK = f"<{os.urandom(12).hex()}>"
_OPENING, _CLOSING = f'"{_MARK}', f'{_MARK}"'


def _encodable(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if not isinstance(value, Decimal):
        raise TypeError(f"JSON has no {type(value).__name__}")
    if not value.is_finite():
        raise ValueError(f"JSON has no number {value}")
    return f"{_MARK}{value:f}{_MARK}"


_ENCODERS = {
    sort_keys: json.JSONEncoder(ensure_ascii=False, allow_nan=False, sort_keys=sort_keys, default=_encodable)
    for sort_keys in (False, True)
}


def dumps(value: Any, *, sort_keys: bool = False) -> str:
    """One line, with text left as it is."""
    return _ENCODERS[sort_keys].encode(value).replace(_OPENING, "").replace(_CLOSING, "")


def loads(text: str | bytes) -> Any:
    """Numbers with a point come back as Decimals, and whole ones as ints."""
    return json.loads(text, parse_float=Decimal)


def without_decimals(value: Any) -> Any:
    """Copy the value, with each Decimal as an int if it is whole, or else as a float."""
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    if isinstance(value, Mapping):
        return {key: without_decimals(item) for key, item in value.items()}
    return [without_decimals(item) for item in value] if isinstance(value, list | tuple) else value
