"""JSON in which a Decimal is an exact number."""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def dumps(value: Any, *, sort_keys: bool = False) -> str:
    """One line, with text left as it is."""
    if isinstance(value, str) or value is None:
        return _encode(value)
    if isinstance(value, Decimal):
        if not value.is_finite():
            raise ValueError(f"JSON has no number {value}")
        return format(value, "f")
    if isinstance(value, Mapping):
        keys = sorted(value) if sort_keys else value
        return "{" + ", ".join(f"{_encode(str(key))}: {dumps(value[key], sort_keys=sort_keys)}" for key in keys) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(dumps(item, sort_keys=sort_keys) for item in value) + "]"
    return _encode(value)


def loads(text: str | bytes) -> Any:
    """Numbers with a point come back as Decimals, and whole ones as ints."""
    return json.loads(text, parse_float=Decimal)
