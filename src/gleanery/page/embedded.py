"""The data that a page carries in its scripts: JSON-LD, and the state of its JavaScript.

A path names a place in it, such as `json-ld/Product/offers/price` or `script/item/year`. Lists need no step of their
own. An attribute that holds JSON is named as a script's variable is: `script/data-product/price`. `*` is any key,
 and `[name=Colour]` keeps the objects that have that value.
"""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import Any

import chompjs

from gleanery.page.json.payloads import json_in_string, next_props, nuxt_2_data, nuxt_data, without_other_records
from gleanery.page.json.tree import AMOUNT_KEY
from gleanery.page.json.values import AS_TEXT, Number, leaf_text
from gleanery.page.text import squeeze, text_of
from gleanery.page.tree import Document, Element, XPath

JSON_LD, SCRIPT = "json-ld", "script"

_DECODER = json.JSONDecoder(**AS_TEXT)
_LITERAL = re.compile(
    r"""[=(,]\s*(?=\{\s*["']?[\w$@-]+["']?\s*:|\[\s*\{)|(?:=\s*JSON\.parse|\.push)\((?=["'])|"""
    r"""=\s*(?=(?:"[^"\n]{1,80}"|'[^'\n]{1,80}'|\d[\d.]*)\s*;)"""
)
_NAME_BEFORE = re.compile(r"""([A-Za-z_$][\w$]*)["'\]\s]*$""")
_MAX_LITERALS = 150  # a script with more is a program, not a page's state
_JSON_ATTRIBUTES = XPath("//@*[starts-with(., '{') or starts-with(., '[{')]/..")
_WITH_CENTS = re.compile(r"\d[\d.,]{0,15}[.,]\d\d(?!\d)")
_MAX_CARRIERS = 2  # an attribute on more elements is about each card of a list, and not about the page
_ESCAPE = re.compile(r"""\\x([0-9a-fA-F]{2})|\\(')|\\.|(")""")
_SINGLE_QUOTED = re.compile(r"'((?:[^'\\]++|\\.)*+)'", re.DOTALL)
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

    @cached_property
    def _headings(self) -> set[str]:
        return {squeeze(heading.text) for heading in self._document.select("h1")} - {""}

    def select(self, path: str) -> list[str]:
        return [text for item in self._items_at(path) if (text := leaf_text(item))]

    def records(self, path: str) -> list[dict[str, Any]]:
        """Return the objects at the path. Whole amounts are cents if the page shows one of them so, as shops do."""
        items = [item for item in self._items_at(path) if isinstance(item, dict)]
        amounts = {
            (key, value)
            for item in items
            for key, value in item.items()
            if isinstance(value, Number) and AMOUNT_KEY.search(key)
        }
        if not amounts or not all(value.isdecimal() for _, value in amounts):
            return items
        shown = {re.sub(r"\D", "", found) for found in _WITH_CENTS.findall(text_of(self._document))}
        is_in_cents = any(value in shown for _, value in amounts)
        keys = {key for key, _ in amounts if is_in_cents and "cent" not in key.lower()}
        return [
            item | {key: _from_cents(item[key]) for key in keys if isinstance(item.get(key), Number)} for item in items
        ]

    def _items_at(self, path: str) -> list[Any]:
        source, name, *steps = path.split("/")
        if source == SCRIPT and name not in self._state_by_name:
            self._state_by_name[name] = [value for found, value in self._literals(name) if found == name]
        items = list(flatten((self._state_by_name if source == SCRIPT else self.json_ld).get(name)))
        for step in steps:
            items = [found for item in items if isinstance(item, dict) for found in flatten(_step(item, step))]
        return items

    def _literals(self, holding: str = "") -> Iterator[tuple[str, Any]]:
        streamed = []
        for script in self._document.select("script:not([src])"):
            kind = (script.attr("type") or "").lower()
            if "ld+json" in kind:
                continue
            if "json" in kind:
                name = re.sub(r"\d{3,}|/", "", script.attr("id") or "") or "json"
                if holding in ("", name):
                    data = _json_in(script.text)
                    yield name, nuxt_data(data, self._headings) if name == "__NUXT_DATA__" else data
            elif not kind or "script" in kind or kind == "module":
                if "__next_f.push" in (code := script.text):
                    streamed.append(code)
                elif holding in code:
                    data = nuxt_2_data(code) if "__NUXT__" in code else None
                    yield from [("__NUXT__", data)] if data else _literals_in(code)
        props: dict[str, list[Any]] = {}
        for name, value in next_props(streamed) if streamed else ():
            props.setdefault(name, []).append(value)
        for name, values in props.items():
            yield from ((name, value) for value in without_other_records(values, self._headings))
        if not holding or holding.startswith("data-"):
            yield from self._attributes()

    def _attributes(self) -> Iterator[tuple[str, Any]]:
        by_name: dict[str, list[str]] = {}
        carriers = _JSON_ATTRIBUTES(self._document)
        for element in carriers if isinstance(carriers, list) else ():
            for name, value in element.attrs.items() if isinstance(element, Element) else ():
                if name.startswith("data-") and isinstance(value, str) and value.startswith(("{", "[{")):
                    by_name.setdefault(name, []).append(value)
        for name, texts in by_name.items():
            if len(set(texts)) <= _MAX_CARRIERS:
                yield from ((name, data) for text in dict.fromkeys(texts) if (data := json_in_string(text)) != text)


def flatten(item: Any) -> Iterator[Any]:
    pending = [item]
    while pending:
        item = pending.pop()
        if isinstance(item, list):
            pending += reversed(item)
        elif item is not None:
            yield item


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
        if found[0].endswith("(") and isinstance(value, str):
            value = _json_in(value) if value.lstrip().startswith(("{", "[")) else None
        if value is not None:
            before = code[max(0, found.start() - 60) : found.start()]
            name = _NAME_BEFORE.search(before)
            if name:
                yield name[1], value


def _from_cents(cents: str) -> Number:
    return Number(f"{Decimal(cents).scaleb(-2):f}")


def _single_quoted(code: str, start: int) -> str | None:
    def as_json(escape: re.Match[str]) -> str:
        return f"\\u00{escape[1]}" if escape[1] else escape[2] or ('\\"' if escape[3] else escape[0])

    if not (found := _SINGLE_QUOTED.match(code, start)):
        return None
    try:
        return str(_DECODER.decode(f'"{_ESCAPE.sub(as_json, found[1])}"'))
    except ValueError:
        return found[1]


def _literal_at(code: str, start: int) -> tuple[Any, int]:
    """The literal, and where to look on from."""
    try:
        return _DECODER.raw_decode(code, start)
    except (ValueError, RecursionError):
        if code[start] == "'":
            return _single_quoted(code, start), start
    try:
        if code[start] in "{[":
            return chompjs.parse_js_object(code[start : start + _LONGEST_LOOSE_LITERAL], loader_kwargs=AS_TEXT), start
    except (ValueError, RecursionError):
        pass
    return None, start
