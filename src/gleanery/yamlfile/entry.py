"""A value in a user's file that knows where it stands, and so can say where a mistake is."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, TypeVar, get_origin

from pydantic import BaseModel, ValidationError

from gleanery.errors import InputError

Model = TypeVar("Model", bound=BaseModel)

_EXPECTED = {
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "string": "text (in quotes, if it has a colon or starts with a bracket)",
    "tuple": "a list",
    "dict": "a map of `name: value` lines",
}


@dataclass(frozen=True)
class Entry:
    """Every scalar is the text as written, so `no`, `on` and `007` stay words until a model asks for another type."""

    value: str | list[Entry] | dict[str, Entry] | None
    file: str
    line: int | None = None

    @classmethod
    def of(cls, data: Any, file: str) -> Entry:
        """For data that came from no text, and so has no lines."""
        if isinstance(data, Mapping):
            return cls({str(key): cls.of(value, file) for key, value in data.items()}, file)
        if isinstance(data, list | tuple):
            return cls([cls.of(item, file) for item in data], file)
        return cls(None if data is None else str(data), file)

    def error(self, message: str) -> InputError:
        return InputError(f"{self.file}:{self.line}: {message}" if self.line else f"{self.file}: {message}")

    def at(self, path: Iterable[str | int]) -> Entry:
        """The entry at the path, or the last one on the way that exists."""
        entry = self
        for step in path:
            if isinstance(entry.value, dict) and step in entry.value:
                entry = entry.value[str(step)]
            elif isinstance(entry.value, list) and isinstance(step, int) and step < len(entry.value):
                entry = entry.value[step]
            else:
                break
        return entry

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: entry.plain() for key, entry in self.value.items()}
        return [entry.plain() for entry in self.value] if isinstance(self.value, list) else self.value

    def items(self) -> list[Entry]:
        """As a list: a lone value is a list of one."""
        return self.value if isinstance(self.value, list) else [] if self.value is None else [self]

    def mapping(self, what: str) -> dict[str, Entry]:
        if not isinstance(self.value, dict | None):
            raise self.error(f"{what} must be {_EXPECTED['dict']}, with a space after each colon.")
        return dict(self.value or {})

    def keys(self, what: str, known: Collection[str]) -> dict[str, Entry]:
        """The keys that have a value. A key that is not known is a mistake."""
        entries = self.mapping(what)
        for key, entry in entries.items():
            if key not in known:
                spaced = f'Put a space after the colon: "{key.replace(":", ": ", 1)}".' if ":" in key else ""
                raise entry.error(f'{what} has the unknown key "{key}". {spaced or likely_fix(key, known)}')
        return {key: entry for key, entry in entries.items() if entry.value is not None}

    def build(self, model: type[Model], what: str, entries: dict[str, Entry] | None = None, **ready: Any) -> Model:
        """The model from these entries (by default all of this one's) and from values that are already made."""
        entries = self.keys(what, model.model_fields) if entries is None else entries
        data = {
            key: [item.plain() for item in entry.items()]
            if get_origin(model.model_fields[key].annotation) is tuple
            else entry.plain()
            for key, entry in entries.items()
            if key not in ready
        }
        try:
            return model.model_validate(data | ready)
        except ValidationError as error:
            first = error.errors()[0]
            key = str(first["loc"][0]) if first["loc"] else ""
            raise entries.get(key, self).at(first["loc"][1:]).error(_complaint(what, key, first)) from None


def likely_fix(word: str, known: Collection[str]) -> str:
    by_folded = {name.casefold(): name for name in known}
    if close := get_close_matches(word.casefold(), by_folded, n=1):
        return f'Did you mean "{by_folded[close[0]]}"?'
    return f"Choose from: {', '.join(known)}." if known else "There is none to choose from."


def _complaint(what: str, key: str, error: Mapping[str, Any]) -> str:
    if error["type"] == "missing":
        return f'{what} needs the key "{key}".'
    expected = error.get("ctx", {}).get("expected") or _EXPECTED.get(error["type"].partition("_")[0])
    if not expected:
        return f'"{key}" of {what} is wrong: {error["msg"]}.'
    given = f', not "{error["input"]}"' if isinstance(error["input"], str) else ""
    return f'"{key}" of {what} must be {expected}{given}.'
