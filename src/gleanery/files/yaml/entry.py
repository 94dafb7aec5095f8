"""A value in a user's file that knows where it stands, and so can say where a mistake is."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError

from gleanery.errors import InputError, as_known, likely_fix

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
        """Make an entry of data that came from no text, and so has no lines."""
        if isinstance(data, Mapping):
            return cls({str(key): cls.of(value, file) for key, value in data.items()}, file)
        if isinstance(data, list | tuple):
            return cls([cls.of(item, file) for item in data], file)
        return cls(None if data is None else str(data), file)

    def error(self, message: str) -> InputError:
        return InputError(f"{self.file}:{self.line}: {message}" if self.line else f"{self.file}: {message}")

    def at(self, path: Iterable[str | int]) -> Entry:
        """Return the entry at the path, or the last one on the way that exists."""
        entry = self
        for step in path:
            if isinstance(entry.value, dict) and (key := as_known(str(step), entry.value)) in entry.value:
                entry = entry.value[key]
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
        """Return the value as a list: a lone value is a list of one."""
        return self.value if isinstance(self.value, list) else [] if self.value is None else [self]

    def mapping(self, what: str) -> dict[str, Entry]:
        if not isinstance(self.value, dict | None):
            raise self.error(f"{what} must be {_EXPECTED['dict']}, with a space after each colon.")
        return dict(self.value or {})

    def respelled(self, what: str, known: Collection[str]) -> dict[str, Entry]:
        """Return the mapping, respelling each key that differs from a known one only in case or spacing."""
        entries: dict[str, Entry] = {}
        for written, entry in self.mapping(what).items():
            if (key := as_known(written, known)) in entries:
                raise entry.error(f'"{key}" is already on line {entries[key].line}. Keep one of the two.')
            entries[key] = entry
        return entries

    def keys(self, what: str, known: Collection[str]) -> dict[str, Entry]:
        """Return the keys that have a value. A key that is not known is a mistake."""
        entries = self.respelled(what, known)
        for key, entry in entries.items():
            if key not in known:
                spaced = f'Put a space after the colon: "{key.replace(":", ": ", 1)}".' if ":" in key else ""
                raise entry.error(f'{what} has the unknown key "{key}". {spaced or likely_fix(key, known)}')
        return {key: entry for key, entry in entries.items() if entry.value is not None}

    def build(self, model: type[Model], what: str, entries: dict[str, Entry] | None = None, **ready: Any) -> Model:
        """Return the model from these entries (by default all of this one's) and from values that are already made."""
        entries = self.keys(what, model.model_fields) if entries is None else entries
        data = {
            key: entry._as(model.model_fields[key].annotation) for key, entry in entries.items() if key not in ready
        }
        try:
            return model.model_validate(data | ready)
        except ValidationError as error:
            first = error.errors()[0]
            key = str(first["loc"][0]) if first["loc"] else ""
            raise entries.get(key, self).at(first["loc"][1:]).error(_complaint(what, key, first)) from None

    def _as(self, annotation: Any) -> Any:
        if get_origin(annotation) is tuple:
            return [item.plain() for item in self.items()]
        kinds = (annotation, *get_args(annotation))
        words = [word for kind in kinds if get_origin(kind) is Literal for word in get_args(kind)]
        return as_known(self.value, words) if isinstance(self.value, str) else self.plain()

    def check_format(self, what: str, current: int) -> None:
        """Refuse a later format. Call it first, since such a file may have keys that this format lacks."""
        stated = self.respelled(f"a {what}", ["format"]).get("format")
        if stated is None:
            raise self.error(f'this is not a {what}: it has no line "format: {current}".')
        number = str(stated.plain()).strip()
        if number.isdecimal() and int(number) > current:
            raise stated.error(f"the {what} has format {number}, and this Gleanery reads {current}. Upgrade Gleanery.")
        if number != str(current):
            raise stated.error(f'"{number}" is not a {what} format. Write "format: {current}".')


def _complaint(what: str, key: str, error: Mapping[str, Any]) -> str:
    if error["type"] == "missing":
        return f'{what} needs the key "{key}".'
    expected = error.get("ctx", {}).get("expected") or _EXPECTED.get(error["type"].partition("_")[0])
    if not expected:
        return f'"{key}" of {what} is wrong: {error["msg"]}.'
    given = f', not "{error["input"]}"' if isinstance(error["input"], str) else ""
    return f'"{key}" of {what} must be {expected}{given}.'
