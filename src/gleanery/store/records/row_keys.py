"""The digests that rows are found by. They are stored, so they must never change."""

import json
from typing import Any

from gleanery.page.urls import url_key
from gleanery.schema import Field
from gleanery.store.keys import digest_of
from gleanery.store.records.cells import digits_of, storable
from gleanery.values.dates import Counted

_canonical = json.JSONEncoder(separators=(",", ":"), sort_keys=True, check_circular=False, default=digits_of).encode


def row_key(*parts: Any) -> str:
    return digest_of(_canonical(parts).encode())


def pair_key(first: str, second: str) -> str:
    """The keys of one parent's rows start alike, so that writing them touches one page of the index and not many."""
    return first[-16:] + second[-16:]


def address_key(url: str) -> str:
    return digest_of(url_key(storable(url)).encode())


def key_part(field: Field, value: Any) -> Any:
    """Spellings of one address are one key, but two places on one page are two."""
    if field.type in ("url", "image"):
        address, mark, fragment = storable(value).partition("#")
        return url_key(address) + (mark + fragment if fragment else "")
    return digits_of(value) if field.type == "number" else storable(value)


def stated(data: Any) -> Any:
    """Without its nulls, so that a field that a page lacks has no part in what identifies its records."""
    if isinstance(data, Counted):
        return data.steady_part
    if isinstance(data, dict):
        parts = ((name, stated(value)) for name, value in data.items() if value != [])
        return {name: part for name, part in parts if part is not None}
    return [stated(item) for item in data] if isinstance(data, list) else data
