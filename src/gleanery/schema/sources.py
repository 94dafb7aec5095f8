"""The forms in which a caller may give a schema: a name, a file, one line, a dict, a dataclass or a Pydantic model."""

import os
import re
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, get_origin

from gleanery.errors import InputError
from gleanery.schema.classes import field_data_of, is_record_class, schema_data_of
from gleanery.schema.file import load_schema, schema_from_data
from gleanery.schema.model import Schema

SchemaSource = Schema | str | PathLike[str] | Mapping[str, Any] | type
FieldsSource = str | Sequence[str] | Mapping[str, Any] | type

DEFAULT_NAME = "item"

_EXAMPLE = '"title, price:money, tags:text[]"'
_FIELDS_LINE = re.compile(r"(?=.*[,:])[^./\\\n]+")  # a file's name would have a dot or a slash


def as_schema(source: SchemaSource) -> Schema:
    """Read a schema from any of its forms. A dict is shaped like a schema file, or maps field names to types."""
    if isinstance(source, Schema):
        return source
    if isinstance(source, str) and is_fields_line(source):
        return schema_from_fields(source, "schema")
    if isinstance(source, str | PathLike):
        return load_schema(source if isinstance(source, str) else Path(source))
    if isinstance(source, Mapping):
        if "extends" in source:
            return schema_from_data(source)
        if isinstance(fields := source.get("fields"), Mapping | list | tuple):
            return schema_from_data({"name": DEFAULT_NAME, **source, "fields": _fields_data(fields, "schema")})
        return schema_from_fields(source, "schema")
    if is_record_class(source):
        return schema_from_data(schema_data_of(source), source.__name__)
    raise InputError(
        "A schema is a built-in name, a file, a line of fields, a dict, a Schema, a dataclass or a Pydantic model, "
        f"not {(source if isinstance(source, type) else type(source)).__name__}."
    )


def is_fields_line(source: object) -> bool:
    """Tell `title, price:money` from the name of a file or of a built-in schema."""
    return isinstance(source, str) and bool(_FIELDS_LINE.fullmatch(source)) and not os.path.exists(source)  # noqa: PTH110


def schema_from_fields(fields: FieldsSource, where: str = "fields") -> Schema:
    """Make a schema of fields alone: a line such as `title, price:money, tags:text[]`, a list of those, or a dict."""
    if isinstance(fields, type):
        return as_schema(fields)
    return schema_from_data({"name": DEFAULT_NAME, "fields": _fields_data(fields, where)}, where)


def fields_line(schema: Schema) -> str:
    """Write the names and types of the schema's plain fields in one line, as `schema_from_fields` reads them."""
    types = {name: field.type + "[]" * field.many for name, field in schema.fields.items() if not field.fields}
    return ", ".join(name if type == "text" else f"{name}:{type}" for name, type in types.items())


def _fields_data(fields: object, where: str) -> dict[str, Any]:
    if isinstance(fields, str):
        fields = [part for part in re.split("[,;，、]", fields) if part.strip()]
    if isinstance(fields, list | tuple) and all(isinstance(part, str) for part in fields):
        fields = _types_by_name(fields, where)
    if not isinstance(fields, Mapping) or not fields:
        raise InputError(f"{where}: name the fields, as in {_EXAMPLE}.")
    return {name: _field_data(value, f'{where}: field "{name}"') for name, value in fields.items()}


def _types_by_name(parts: Sequence[str], where: str) -> dict[str, str]:
    types: dict[str, str] = {}
    for part in parts:
        name, _, type = (word.strip() for word in part.replace("：", ":").partition(":"))
        if name.endswith("[]"):
            name, type = name.removesuffix("[]").strip(), f"{type.removesuffix('[]')}[]"
        if name in types:
            raise InputError(f'{where}: the field "{name}" is named twice.')
        if ":" in type:
            raise InputError(f'{where}: "{part.strip()}" has two colons. Put commas between fields, as in {_EXAMPLE}.')
        types[name] = type
    return types


def _field_data(value: Any, where: str) -> Any:
    if isinstance(value, str) and value.endswith("[]"):
        return {"type": value.removesuffix("[]").strip() or "text", "many": True}
    return field_data_of(value, where) if isinstance(value, type) or get_origin(value) else value
