"""The data that a page carries in its scripts: JSON-LD, and the state of its JavaScript.

A path names a place in it, such as `json-ld/Product/offers/price` or `script/item/year`. Lists need no step of their
own. `*` is any key, and `[name=Colour]` keeps the objects that have that value.
"""

import html
import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import chompjs

from gleanery.page.tree import Document

JSON_LD, SCRIPT = "json-ld", "script"

# Numbers stay text, so that no price passes through a float.
_AS_TEXT: dict[str, Any] = {"strict": False, "parse_float": str, "parse_int": str, "parse_constant": str}
_DECODER = json.JSONDecoder(**_AS_TEXT)
_LITERAL = re.compile(
    r"""[=(,]\s*(?=\{\s*["']?[\w$@-]+["']?\s*:|\[\s*\{)|=\s*JSON\.parse\((?=")|=\s*(?=(?:"[^"\n]{1,80}"|'[^'\n]{1,80}'|\d[\d.]*)\s*;)"""
)
_NAME_BEFORE = re.compile(r"""([A-Za-z_$][\w$]*)["'\]\s]*$""")
_MAX_LITERALS = 150  # a script with more is a program, not a page's state
_LONGEST_LOOSE_LITERAL = 200_000


class Embedded:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._state_by_name: dict[str, list[Any]] = {}

    @cached_property
    def json_ld(self) -> dict[str, list[Any]]:
        """The top objects, by their type."""
        by_type: dict[str, list[Any]] = {}
        pending = [_json_in(script.text) for script in self._document.select('script[type*="ld+json" i]')]
        for item in pending:  # grows with each list and graph
            if isinstance(item, list):
                pending += item
            elif isinstance(item, dict):
                pending += [item.get("@graph"), item.get("mainEntity")]
                kind = next(flatten(item.get("@type")), "Thing")
                by_type.setdefault(str(kind).rpartition("/")[2], []).append(item)
        return by_type

    @cached_property
    def state(self) -> dict[str, list[Any]]:
        """The literals in all other scripts, by the name that each is given."""
        by_name: dict[str, list[Any]] = {}
        for name, value in self._literals():
            by_name.setdefault(name, []).append(value)
        return by_name

    def select(self, path: str) -> list[str]:
        source, name, *steps = path.split("/")
        if source == SCRIPT and name not in self._state_by_name:
            self._state_by_name[name] = [value for found, value in self._literals(name) if found == name]
        items = list(flatten((self._state_by_name if source == SCRIPT else self.json_ld).get(name)))
        for step in steps:
            items = [found for item in items if isinstance(item, dict) for found in flatten(_step(item, step))]
        return [text for item in items if (text := leaf_text(item))]

    def _literals(self, holding: str = "") -> Iterator[tuple[str, Any]]:
        for script in self._document.select("script:not([src])"):
            kind = (script.attr("type") or "").lower()
            if "ld+json" in kind:
                continue
            if "json" in kind:
                name = re.sub(r"\d{3,}|/", "", script.attr("id") or "") or "json"
                if holding in ("", name):
                    yield name, _json_in(script.text)
            elif (not kind or "script" in kind or kind == "module") and holding in (code := script.text):
                yield from _literals_in(code)


def flatten(item: Any) -> Iterator[Any]:
    pending = [item]
    while pending:
        item = pending.pop()
        if isinstance(item, list):
            pending += reversed(item)
        elif item is not None:
            yield item


def leaf_text(item: Any) -> str:
    """A plain value as text, without the markup that sites leave in it. Objects have none."""
    if isinstance(item, bool):
        return str(item).lower()
    if not isinstance(item, str):
        return ""
    if "&" in item or "<" in item:
        item = re.sub(r"</?[A-Za-z][^<>]*>", "\n", html.unescape(item))
    if not item.isascii():
        item = item.encode(errors="replace").decode()  # JSON can spell half a character, which nothing can store
    return "\n".join(line for part in item.replace("\0", "").splitlines() if (line := " ".join(part.split())))


def _step(item: dict[str, Any], step: str) -> Any:
    if step == "*":
        return list(item.values())
    if step.startswith("[") and step.endswith("]"):
        key, _, wanted = step[1:-1].partition("=")
        return item if item.get(key) == wanted else None
    return item.get(step)


def _json_in(text: str) -> Any:
    start = re.search(r"[{\[]", text.replace("<![CDATA[", " " * 9))
    return _literal_at(text, start.start())[0] if start else None


def _literals_in(code: str) -> Iterator[tuple[str, Any]]:
    at = 0
    for _ in range(_MAX_LITERALS):
        if not (found := _LITERAL.search(code, at)):
            return
        value, at = _literal_at(code, found.end())
        if "JSON.parse" in found[0] and isinstance(value, str):
            value = _json_in(value)
        if value is not None:
            before = code[max(0, found.start() - 60) : found.start()]
            name = _NAME_BEFORE.search(before)
            if name:
                yield name[1], value


def _literal_at(code: str, start: int) -> tuple[Any, int]:
    """The literal, and where to look on from."""
    try:
        return _DECODER.raw_decode(code, start)
    except (ValueError, RecursionError):
        if code[start] == "'":
            return code[start + 1 : code.find("'", start + 1)], start
    try:
        if code[start] in "{[":
            return chompjs.parse_js_object(code[start : start + _LONGEST_LOOSE_LITERAL], loader_kwargs=_AS_TEXT), start
    except (ValueError, RecursionError):
        pass
    return None, start
