"""What a site's scripts add to an API's answer when they show it: units, currency signs and links.

The answer is stored as it came, in an envelope with these hints, and they are applied when its tree is built.
"""

import json
import re
from collections.abc import Iterator
from html import escape
from typing import Any
from urllib.parse import quote

from gleanery.page.json.values import Number

_ENVELOPE = "gleanery-hints"
_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


def enveloped(answer: str, hints: dict[str, Any]) -> bytes:
    """`hints` has `formats` (a text with `{}` for each number's path), `links` (an address with `{key}`s for each
    object's path), `menu` (the page's other links, with their texts) and `next`.
    """
    return f'{{"{_ENVELOPE}": {json.dumps(hints, sort_keys=True)}, "answer": {answer}}}'.encode(errors="replace")


def is_enveloped(body: bytes) -> bool:
    return body.startswith(f'{{"{_ENVELOPE}"'.encode())


def hints_in(data: Any) -> dict[str, Any] | None:
    """Return the hints, if the data is an envelope."""
    if not isinstance(data, dict) or list(data) != [_ENVELOPE, "answer"] or not isinstance(data[_ENVELOPE], dict):
        return None
    hints = data[_ENVELOPE]
    tables = [hints.get(name) for name in ("formats", "links", "menu")]
    is_sound = all(
        isinstance(table, dict) and all(isinstance(text, str) for text in table.values()) for table in tables
    )
    return hints if is_sound and isinstance(hints.get("next"), str | None) else None


def apply_hints(answer: Any, hints: dict[str, Any]) -> None:
    for path, item in list(objects_in(answer)):
        url = filled(hints["links"][path], item) if path in hints["links"] else None
        for key, value in item.items():
            if isinstance(value, Number) and (format := hints["formats"].get(f"{path}/{key}")):
                item[key] = format.replace("{}", value)
        if url:
            item["link" if "url" in item else "url"] = url


def menu_of(hints: dict[str, Any]) -> str:
    links = "".join(f'<a href="{escape(url)}">{escape(text)}</a> ' for url, text in hints["menu"].items())
    return f"<nav>{links}</nav>"


def objects_in(data: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each object with its path. An array is no step of its own, but is marked by `[]`."""
    pending = [("", data)]
    for path, item in pending:
        if isinstance(item, dict):
            yield path, item
            pending += [(f"{path}/{key}", value) for key, value in item.items() if isinstance(value, dict | list)]
        elif isinstance(item, list):
            pending += [(f"{path}[]", part) for part in item if isinstance(part, dict | list)]


def filled(template: str, values: dict[str, Any]) -> str | None:
    """Return the address with each `{key}` filled in; None if a value is missing."""
    if not all(isinstance(values.get(key), str) for key in _PLACEHOLDER.findall(template)):
        return None
    return _PLACEHOLDER.sub(lambda key: quote(values[key[1]], safe="/%+,:@", errors="replace"), template)


def template_for(url: str, values: dict[str, str]) -> str:
    """Return the address with `{key}` wherever one of these values is a whole part of it."""
    keys = {quote(value, safe="/%+,:@", errors="replace"): key for key, value in reversed(values.items()) if value}
    start = url.find("/", len("https://"))
    if not keys or start < 0:
        return url
    parts = "|".join(map(re.escape, sorted(keys, key=len, reverse=True)))
    return url[:start] + re.sub(
        rf"(?<![^\W_])(?:{parts})(?![^\W_]|=)", lambda part: f"{{{keys[part[0]]}}}", url[start:]
    )
