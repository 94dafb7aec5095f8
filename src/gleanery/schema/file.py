"""Schemas from files and plain data, and back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, get_args

from gleanery.errors import InputError, as_known, likely_fix
from gleanery.files.text import read_text
from gleanery.files.yaml import Entry, Inline, parse_yaml
from gleanery.schema.checks import check_schema
from gleanery.schema.mistake import SchemaMistake
from gleanery.schema.model import Duplicates, Field, FieldType, Schema

_BUILTIN = Path(__file__).with_name("builtin")
_SCHEMA_KEYS = (*Schema.model_fields, "extends")
_FIELD_KEYS = tuple(key for key in Field.model_fields if key != "name")
_LISTS_THAT_GROW = ("labels", "unlike", "examples")
_TYPES = get_args(FieldType)
_TYPES_ELSEWHERE = {
    "string": "text", "str": "text", "int": "integer", "float": "number", "decimal": "number", "bool": "boolean",
    "price": "money", "currency": "money", "datetime": "date", "link": "url", "photo": "image", "tel": "phone",
}  # fmt: skip


@cache
def builtin_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _BUILTIN.glob("*.yaml")))


def load_schema(name_or_path: str | Path) -> Schema:
    """A built-in schema by its name, or a user's by its file."""
    path = _file_of(str(name_or_path), Path())
    return schema_from_entry(parse_yaml(read_text(path), str(path)), path)


def schema_from_data(data: Mapping[str, Any], where: str = "schema") -> Schema:
    """From data shaped like a schema file. `where` names it in messages."""
    return schema_from_entry(Entry.of(data, where))


def schema_from_entry(entry: Entry, path: Path | None = None) -> Schema:
    """With a path, the file's name is the default name, and `extends` may name a file beside it."""
    entry = _extended(entry, path, ())
    keys = entry.keys("the schema", _SCHEMA_KEYS)
    if "fields" not in keys:
        raise entry.error('the schema has no fields. List them under "fields:", one a line, such as "title: text".')
    ready: dict[str, Any] = {"fields": _fields(keys["fields"])}
    if path and "name" not in keys:
        ready["name"] = path.stem
    if duplicates := keys.get("duplicates"):
        ready["duplicates"] = _duplicates(duplicates, ready["fields"])
    if "key" in keys:
        ready["key"] = _key(keys["key"], ready["fields"])
    schema = entry.build(Schema, "the schema", keys, **ready)
    try:
        check_schema(schema)
    except SchemaMistake as mistake:
        raise entry.at(mistake.path).error(str(mistake)) from None
    return schema


def schema_to_data(schema: Schema) -> dict[str, Any]:
    """The shortest data that loads as this schema."""
    data = schema.model_dump(mode="json", exclude_defaults=True)
    data["fields"] = {name: _field_to_data(field) for name, field in schema.fields.items()}
    if schema.duplicates:
        data["duplicates"] = {key: Inline(tests) for key, tests in data["duplicates"].items()}
    return data


def _field_to_data(field: Field) -> str | dict[str, Any]:
    data = field.model_dump(mode="json", exclude_defaults=True, exclude={"name", "type", "fields"})
    if field.fields:
        return data | {"fields": {name: _field_to_data(child) for name, child in field.fields.items()}}
    if field.choices and not any(field.choices.values()):
        data["choices"] = list(field.choices)
    return Inline(type=field.type, **data) if data else field.type


def _file_of(name: str, folder: Path) -> Path:
    path = folder / name
    if name in builtin_names() or (not path.is_file() and as_known(name, builtin_names()) in builtin_names()):
        return _BUILTIN / f"{as_known(name, builtin_names())}.yaml"
    if not path.suffix and len(Path(name).parts) <= 1 and not path.is_file():
        raise InputError(f'There is no file or built-in schema "{name}". {likely_fix(name, builtin_names())}')
    return path


def _extended(entry: Entry, path: Path | None, seen: tuple[Path, ...]) -> Entry:
    """The schema with what it extends worked in. Each part still knows its own file and line."""
    entry.keys("the schema", _SCHEMA_KEYS)
    keys = entry.respelled("the schema", _SCHEMA_KEYS)
    extends = keys.pop("extends", None)
    if extends is None or extends.value is None:
        return replace(entry, value=keys)
    try:
        base_path = _file_of(str(extends.plain()), path.parent if path else Path())
        text = read_text(base_path)
    except InputError as error:
        raise extends.error(str(error)) from None
    if base_path.resolve() in seen:
        raise extends.error(f"{base_path} ends up extending itself.")
    base = _extended(parse_yaml(text, str(base_path)), base_path, (*seen, base_path.resolve()))
    return _merged(base, replace(entry, value=keys))


def _merged(base: Entry, own: Entry) -> Entry:
    """Of two schemas or two fields: hints and fields add up, and any other key is replaced."""
    keys = base.mapping("the schema")
    for key, entry in own.mapping("the schema").items():
        if key == "fields" and key in keys:
            fields = _field_entries(keys[key])
            for written, field in _field_entries(entry).items():
                name = as_known(written, fields)
                fields[name] = _merged(fields[name], field) if name in fields else field
            keys[key] = replace(entry, value=fields)
        elif key in _LISTS_THAT_GROW and key in keys:
            keys[key] = replace(entry, value=entry.items() + keys[key].items())
        elif entry.value is not None:
            keys[key] = entry
    return replace(own, value=keys)


def _field_entries(entry: Entry) -> dict[str, Entry]:
    """Each field in its long form. A list of names, or of `name: type`, stands for the map."""
    if isinstance(entry.value, list):
        named: dict[str, Entry] = {}
        for item in entry.value:
            given = {item.value: replace(item, value=None)} if isinstance(item.value, str) else item.mapping("a field")
            if len(given) != 1 or given.keys() <= named.keys():
                raise item.error('write each field once, as "title: text" or "title: {type: text}", with no dash.')
            named |= given
    else:
        named = entry.mapping('"fields"')
    for name, field in named.items():
        if isinstance(field.value, list):
            raise field.error(f'field "{name}" is a list. For several values write {{type: text, many: true}}.')
        if not isinstance(field.value, dict):
            named[name] = replace(field, value={"type": field} if field.value else {})
        else:
            named[name] = replace(field, value=field.respelled(f'field "{name}"', _FIELD_KEYS))
    return named


def _fields(entry: Entry) -> dict[str, Field]:
    if not (fields := _field_entries(entry)):
        raise entry.error('"fields" is empty. List some, one a line, such as "title: text".')
    return {name: _field(name, field) for name, field in fields.items()}


def _key(entry: Entry, fields: dict[str, Field]) -> list[Any]:
    known = dict.fromkeys((*fields, "site", "url"))
    return [as_known(item.value, known) if isinstance(item.value, str) else item.plain() for item in entry.items()]


def _duplicates(entry: Entry, fields: dict[str, Field]) -> Duplicates | None:
    if str(entry.value).casefold() == "false":
        return None
    found = entry.build(Duplicates, '"duplicates"')
    match, if_stated = (
        {as_known(name, fields): test.strip().casefold() for name, test in tests.items()}
        for tests in (found.match, found.if_stated)
    )
    return Duplicates(match=match, if_stated=if_stated)


def _field(name: str, entry: Entry) -> Field:
    what = f'field "{name}"'
    keys = entry.keys(what, _FIELD_KEYS)
    if "fields" in entry.mapping(what) and "fields" not in keys:
        raise entry.at(["fields"]).error(f'{what} has nothing under "fields". Indent its fields below that line.')
    if (type := keys.get("type")) and "fields" not in keys and as_known(str(type.plain()), _TYPES) not in _TYPES:
        given = str(type.plain())
        fix = likely_fix(_TYPES_ELSEWHERE.get(given.casefold(), given), _TYPES)
        raise type.error(f'{what} has the type "{given}". {fix}')
    ready: dict[str, Any] = {"name": name}
    if "fields" in keys:
        ready |= {"fields": _fields(keys["fields"]), "type": "text"}
        if "key" in keys:
            ready["key"] = _key(keys["key"], ready["fields"])
    if choices := keys.get("choices"):
        if isinstance(choices.value, dict):
            wordings = {choice: replace(words, value=words.items()) for choice, words in choices.value.items()}
        elif all(isinstance(item.value, str) for item in choices.items()):
            wordings = {str(item.value): replace(item, value=[]) for item in choices.items()}
        else:
            raise choices.error(f'"choices" of {what} must be a list of words, or a map such as {{rent: [to let]}}.')
        keys["choices"] = replace(choices, value=wordings)
    return entry.build(Field, what, keys, **ready)
