"""The data of Next.js and Nuxt pages, which those frameworks write in forms of their own."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

import chompjs

from gleanery.page.json.hints import objects_in
from gleanery.page.json.values import AS_TEXT, Number, leaf_text, parse_json

_DECODER = json.JSONDecoder(**AS_TEXT)
_PUSH = re.compile(r"__next_f\.push\(\s*(?=\[)")
_ROW = re.compile(rb"([0-9a-f]*):(?:T([0-9a-f]+),)?")
_REFERENCE = re.compile(r"\$[L@]?([0-9a-f]+)((?::[^:]+)*)")
_NOT_DATA = frozenset({"children", "style", "className", "dangerouslySetInnerHTML", "parallelRouterKey", "template"})
_MAX_VALUES = 300_000  # references can make a small payload stand for a vast one
_DEEPEST = 60
_FUNCTION = re.compile(r"__NUXT__\s*=\s*\(function\s*\(([\w$,\s]*)\)\s*\{")
_TOKEN = re.compile(r""""(?:[^"\\]++|\\.)*+"|(?<![\w$.])[A-Za-z_$][\w$]*+(?!\s*:)|[{}]""", re.DOTALL)


def next_props(scripts: list[str]) -> Iterator[tuple[str, Any]]:
    """Yield what the server gave the page's components (the App Router's payload), by the name of each property.

    Their place in the tree of components changes from page to page, so it is left out.
    """
    chunks = (_json_at(code, push.end()) for code in scripts for push in _PUSH.finditer(code))
    texts = [chunk[1] for chunk in chunks if isinstance(chunk, list) and chunk[:1] == ["1"] and len(chunk) > 1]
    rows = _Rows("".join(map(str, texts)).encode(errors="replace"))
    pending = list(rows.values.values())[::-1]
    while pending:
        item = pending.pop()
        if isinstance(item, dict):
            pending += list(item.values())[::-1]
        elif isinstance(item, list) and len(item) >= 4 and item[0] == "$" and isinstance(item[3], dict):
            if str(item[1]).startswith("$L"):  # a component that runs in the browser, and no plain tag
                for name, value in item[3].items():
                    if name not in _NOT_DATA and (data := rows.resolved(value)) is not None:
                        yield name, data
            pending.append(item[3])
        elif isinstance(item, list):
            pending += item[::-1]


class _Rows:
    """React's stream: `id:JSON` on a line, or `id:T`, a length in bytes, and a text."""

    def __init__(self, stream: bytes) -> None:
        self.values: dict[str, Any] = {}
        self._texts: dict[str, str] = {}
        self._budget = _MAX_VALUES
        at = 0
        while row := _ROW.match(stream, at):
            end = row.end() + int(row[2], 16) if row[2] else stream.find(b"\n", at) % (len(stream) + 1)
            content, at = stream[row.end() : end].decode(errors="replace"), end + (not row[2])
            if row[2]:
                self._texts[row[1].decode()] = content
            elif content[:1] in ("[", "{", '"'):
                self.values[row[1].decode()] = _json_at(content, 0)

    def resolved(self, item: Any, depth: int = 0) -> Any:
        """Return the data with its references filled in, and without markup."""
        self._budget -= 1
        if self._budget < 0 or depth > _DEEPEST or (isinstance(item, list) and item[:1] == ["$"]):
            return None
        if isinstance(item, list):
            return [self.resolved(part, depth + 1) for part in item]
        if isinstance(item, dict):
            return {key: self.resolved(part, depth + 1) for key, part in item.items()}
        if not isinstance(item, str) or not item.startswith("$"):
            return item
        if item[1:2] in ("$", "D", "n"):  # a dollar sign, a date, a large integer
            return item[1:] if item[1] == "$" else item[2:]
        if not (reference := _REFERENCE.fullmatch(item)):
            return None
        found = self.values.get(reference[1])
        for step in reference[2].split(":")[1:]:
            steps = dict(enumerate(found)) if isinstance(found, list) else found if isinstance(found, dict) else {}
            is_index = isinstance(found, list) and step.isdecimal()
            found = steps.get(int(step) if is_index else 3 if isinstance(found, list) and step == "props" else step)
        return self._texts.get(reference[1]) or self.resolved(found, depth + 1)


def nuxt_data(flat: Any, headings: Collection[str]) -> Any:
    """Rebuild Nuxt 3's payload: an array of values, in which each object and array holds the indexes of its parts."""
    budget = _MAX_VALUES

    def value_at(index: Any, within: tuple[str, ...]) -> Any:
        nonlocal budget
        budget -= 1
        is_index = isinstance(index, Number) and index.isdecimal() and len(index) < 10 and int(index) < len(flat)
        if not is_index or index in within or len(within) > _DEEPEST or budget < 0:
            return None
        item, within = flat[int(index)], (*within, index)
        if isinstance(item, dict):
            return {key: value_at(part, within) for key, part in item.items()}
        if not isinstance(item, list):
            return item
        if not item or type(item[0]) is not str:
            return [value_at(part, within) for part in item]
        kind, *parts = item
        if kind == "null":  # an object with no prototype
            return {str(key): value_at(part, within) for key, part in zip(parts[::2], parts[1::2], strict=False)}
        if kind == "Set":
            return [value_at(part, within) for part in parts]
        if len(parts) != 1 or kind in ("EmptyRef", "EmptyShallowRef", "RegExp"):
            return None
        # Any other kind wraps one value: Vue's reactive objects, and the site's own classes.
        return value_at(parts[0], within) if isinstance(parts[0], Number) else parts[0]

    return _without_request_keys(value_at(Number("0"), ()), headings) if isinstance(flat, list) else flat


def nuxt_2_data(code: str) -> Any:
    """Read Nuxt 2's payload: a function that returns the data, and is called with the values that occur twice."""
    if not (head := _FUNCTION.search(code)):
        return None
    start = next((token.end() for token in _TOKEN.finditer(code, head.end()) if token[0] == "return"), len(code))
    depth = 0
    for token in _TOKEN.finditer(code, start):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth < 0:
            break
    else:
        return None
    arguments = code[token.end() :].lstrip(" )")[1:].rstrip().rstrip(");")
    try:
        values: Any = chompjs.parse_js_object(f"[{arguments.replace('void 0', 'null')}]", loader_kwargs=AS_TEXT)
        names = (name.strip() for name in head[1].split(","))
        given = {
            name: value if isinstance(value, Number) else json.dumps(value)
            for name, value in zip(names, values, strict=False)
        }
        body = _TOKEN.sub(lambda word: given.get(word[0], word[0]), code[start : token.start()])
        return chompjs.parse_js_object(body, loader_kwargs=AS_TEXT)
    except (ValueError, RecursionError):
        return None


def _without_request_keys(payload: Any, headings: Collection[str]) -> Any:
    """Nuxt files each answer under a key that is made from the page's address, so no path could name it."""
    if isinstance(payload, dict) and isinstance(data := payload.get("data"), dict):
        by_name: dict[str, list[Any]] = {}
        for key, value in data.items():
            is_made = key.startswith(("$", "/")) or (len(key) >= 10 and key.isalnum() and not key.islower())
            by_name.setdefault("fetched" if is_made else re.split(r"[-:/_.\d]", key)[0] or "fetched", []).append(value)
        payload["data"] = {name: without_other_records(values, headings) for name, values in by_name.items()}
    return payload


def without_other_records(values: list[Any], headings: Collection[str]) -> list[Any]:
    """Of values that go by one name, drop those that are like the record which the page's heading names.

    They are its recommendations, or copies of it, and may come before it.
    """
    found = (
        (value, path, key)
        for value in values
        for path, item in objects_in(value if len(values) > 1 else None)
        if "[]" not in path
        for key, text in item.items()
        if isinstance(text, str) and leaf_text(text) in headings
    )
    if not (named := next(found, None)):
        return values
    own, own_path, key = named

    def is_like_it(value: Any) -> bool:
        return any(path.replace("[]", "") == own_path and key in item for path, item in objects_in(value))

    def is_part_of_it(value: Any) -> bool:
        texts = (item.get(key) for path, item in objects_in(value) if path == own_path)
        return value != own and any(leaf_text(text) in headings for text in texts)

    return [value for value in values if value is own or not is_like_it(value) or is_part_of_it(value)]


def json_in_string(value: Any) -> Any:
    """Return the data that a string spells, or else the value itself."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return parse_json(value)
        except (ValueError, RecursionError):
            pass
    return value


def _json_at(code: str, start: int) -> Any:
    try:
        return _DECODER.raw_decode(code, start)[0]
    except (ValueError, RecursionError):
        return None
