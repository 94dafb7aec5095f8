"""Gives JSON the tree of a plain HTML page, so that all that reads pages reads it too.

An object is a `<dl>` and an array a `<ul>`. Each value's class is its path, as in `price` or `brand-name`, and its
label is the same in words.
"""

import re
from decimal import Decimal
from functools import lru_cache
from html import escape
from typing import Any

from gleanery.page.json.values import Number, leaf_text

_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z0-9])(?=[A-Z])")
_URL = re.compile(r"(?:https?://|/|\?\w)\S*")
_IMAGE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)(?:\?|$)", re.IGNORECASE)
_IMAGE_KEY = re.compile(r"image|img|photo|picture|thumb|logo|avatar|poster", re.IGNORECASE)
_OWN_LINK_KEYS = ("url", "href", "link", "permalink", "html_url", "path")
_HEADING_KEYS = ("title", "name", "headline")
_WRAPPERS = ("data", "attributes", "node", "fields", "properties", "_source", "result")
AMOUNT_KEY = re.compile(r"price|amount|cost|total|fee|rent|salary|^value$|cents", re.IGNORECASE)
_IN_CENTS = re.compile(r"(?:^|_|-)cents$|Cents$|^centAmount$")
_WITHOUT_CENTS = ("JPY", "KRW", "VND")
_CHANGING_KEY = re.compile(r"\d{3}|^\d+$")
_DEEPEST = 40
_SHORT_TEXT = 80


def html_of(value: Any) -> str:
    """Return the markup for a JSON value."""
    return _block(value, (), 0)


def _block(value: Any, path: tuple[str, ...], depth: int) -> str:
    if depth > _DEEPEST:
        return ""
    if is_keyed_list(value):
        value = list(value.values())
    if isinstance(value, list):
        # The fields of the page's own records keep their bare names; those of records within them have their list's.
        start = f'<li class="{_names(path, ("item",))[0]}">'
        items = "".join(f"{start}{_block(item, path, depth + 1)}</li>" for item in value if item is not None)
        return f"<ul>{items}</ul>"
    if isinstance(value, dict):
        return f"<dl>{_entries(value, path, (), depth)}</dl>"
    return _leaf(value, path[-1] if path else "")


def _entries(item: dict[str, Any], path: tuple[str, ...], outer: tuple[str, ...], depth: int) -> str:
    """`outer` has the keys of the objects that this one is a part of, within one record."""
    currency = next((value for key, value in item.items() if "currency" in key.lower() and _is_code(value)), "")
    link = next((item[key] for key in _OWN_LINK_KEYS if _is_url(item.get(key))), None)
    heading = None if outer else next((key for key in _HEADING_KEYS if isinstance(item.get(key), str)), None)
    parts = []
    for key, value in item.items():
        keys = outer if key in _WRAPPERS and isinstance(value, dict) else (*outer, key)
        if pairs := _pairs_in(value):
            value = pairs
        if isinstance(value, dict) and not is_keyed_list(value):
            parts.append(_entries(value, path, keys, depth + 1) if depth < _DEEPEST else "")
            continue
        if isinstance(value, list | dict):
            is_in_record = bool(path) or heading is not None
            content = _block(value, (*path, *keys) if is_in_record else ("",), depth + 1) if value else ""
        elif isinstance(value, Number) and AMOUNT_KEY.search(key):
            content = f"{_amount(key, value, currency)} {currency}".strip()
        elif (content := _leaf(value, " ".join(keys))) and key == heading:
            content = f'<a href="{escape(link)}">{content}</a>' if link else content
            content = f"<h2>{content}</h2>" if path else f"<h1>{content}</h1>"
        if content:
            parts.append(_entry(path, keys, content))
    return "".join(parts)


def _entry(path: tuple[str, ...], keys: tuple[str, ...], content: str) -> str:
    name, label = _names(path, keys)
    return f'<dt>{label}</dt><dd class="{name}">{content}</dd>'


@lru_cache(maxsize=1024)
def _names(path: tuple[str, ...], keys: tuple[str, ...]) -> tuple[str, str]:
    name = re.sub(r"[^\w-]+", "_", "-".join(filter(None, (*path, *keys))))
    return name, leaf_text(_WORD_BREAK.sub(" ", " ".join((*path, *keys))).lower())


def _leaf(value: Any, key: str) -> str:
    if _is_url(value):
        url = escape(value.encode(errors="replace").decode())
        return f'<img src="{url}">' if _IMAGE.search(url) or _IMAGE_KEY.search(key) else f'<a href="{url}">{url}</a>'
    text = escape(leaf_text(value), quote=False)
    is_prose = "\n" in text or (len(text) > _SHORT_TEXT and key not in _HEADING_KEYS)
    return "".join(f"<p>{line}</p>" for line in text.split("\n")) if is_prose else text


def _amount(key: str, number: str, currency: str) -> str:
    is_in_cents = _IN_CENTS.search(key) and number.isdecimal() and currency not in _WITHOUT_CENTS
    return f"{Decimal(number).scaleb(-2):f}" if is_in_cents else number


def _pairs_in(value: Any) -> dict[str, Any] | None:
    """Read `[{"name": "Colour", "value": "red"}]` as `{"Colour": "red"}`."""
    if not isinstance(value, list) or not all(
        isinstance(one, dict) and len(one) == 2 and "value" in one for one in value
    ):
        return None
    pairs = {str(one.get("name") or one.get("label") or one.get("key") or ""): one["value"] for one in value}
    return pairs if len(pairs) == len(value) and "" not in pairs else None


def is_keyed_list(value: Any) -> bool:
    """Return whether it is an object that lists records by their ids."""
    return (
        isinstance(value, dict)
        and bool(value)
        and all(_CHANGING_KEY.search(key) and isinstance(item, dict) for key, item in value.items())
    )


def _is_url(value: Any) -> bool:
    return isinstance(value, str) and len(value) > 1 and _URL.fullmatch(value) is not None


def _is_code(value: Any) -> bool:
    return isinstance(value, str) and len(value) == 3 and value.isascii() and value.isalpha() and value.isupper()
