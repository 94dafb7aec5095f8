"""Checks that a schema's parts fit together."""

import re

from gleanery.errors import likely_fix
from gleanery.schema.layout import ADDRESS, SITE, file_name, layout_of
from gleanery.schema.mistake import KeyPath, SchemaMistake
from gleanery.schema.model import Duplicates, Field, Schema
from gleanery.schema.patterns import pattern_mistake

_TOLERANCE = re.compile(r"\d+(\.\d+)? ?%?")
_MEASURED_TYPES = ("integer", "number", "year", "money", "area")


def check_schema(schema: Schema) -> None:
    _check_record(schema.fields, schema.key, (), is_linked=False)
    if schema.duplicates:
        _check_duplicates(schema.duplicates, schema.fields)
    layout_of(schema)


def _check_record(fields: dict[str, Field], key: tuple[str, ...], path: KeyPath, is_linked: bool) -> None:
    stand_ins = (SITE,) if path else (SITE, ADDRESS)
    for name in key:
        if (field := fields.get(name)) is None:
            if name not in stand_ins:
                fix = "Put several names in brackets: [a, b]." if "," in name else likely_fix(name, fields)
                raise SchemaMistake((*path, "key"), f'the key names "{name}", which is not one of its fields. {fix}')
        elif field.fields or field.many or field.on_link:
            message = f'"{name}" cannot be in the key: a key takes single values, not lists, records or on_link fields.'
            raise SchemaMistake((*path, "key"), message)
    for field in fields.values():
        at = (*path, "fields", field.name)
        for hint, complaint in _complaints(field, fields, is_linked).items():
            raise SchemaMistake((*at, hint), f'field "{field.name}" {complaint}')
        if field.fields:
            _check_record(field.fields, field.key, at, is_linked=field.many and bool(field.key))


def _complaints(field: Field, siblings: dict[str, Field], is_linked: bool) -> dict[str, str]:
    """By the key that is at fault."""
    found = {}
    if field.fields:
        for hint in ("pattern", "choices", "months_of", "follow", "download", "on_link"):
            if getattr(field, hint):
                found[hint] = f'is a nested record, and "{hint}" is for a value. Move it to one of its fields.'
        if field.link_table and not (field.many and field.key):
            found["link_table"] = 'has no link table: that takes "many: true" and a key.'
        return found
    for hint in ("key", "table", "link_table"):
        if getattr(field, hint):
            found[hint] = f'has "{hint}", which is for a nested record. Give it "fields", or move "{hint}" up a level.'
    if mistake := pattern_mistake(field.pattern or ""):
        found["pattern"] = f"has a pattern that is not a regular expression: {mistake}."
    if field.choices and field.type != "text":
        found["choices"] = f'has choices, so its type must be "text", not "{field.type}".'
    if any(not word.strip() for choice, wordings in field.choices.items() for word in (choice, *wordings)):
        found["choices"] = "has an empty choice, which any text would match. Remove it."
    if field.months_of:
        bases = [name for name, other in siblings.items() if _is_one_amount(other) and not other.months_of]
        if not _is_one_amount(field):
            found["months_of"] = 'has "months_of", so it must be a single value of the type "money".'
        elif field.months_of not in bases:
            fix = likely_fix(field.months_of, bases)
            found["months_of"] = f'is in months of "{field.months_of}", which is not a money field beside it. {fix}'
    if field.follow and (field.type != "url" or field.many or field.on_link):
        found["follow"] = 'has "follow", so it must be a single value of the type "url", and not on_link.'
    elif field.follow and all(other.follow or other.on_link for other in siblings.values()):
        found["follow"] = "is followed, but the page behind it has no field to fill. Add some beside it."
    if field.download and field.type not in ("image", "url"):
        found["download"] = 'has "download", so its type must be "image" or "url".'
    elif field.download and file_name(field) in siblings:
        found["download"] = f'has "download", so "{file_name(field)}" names its file. Rename that field.'
    if field.on_link and not is_linked:
        found["on_link"] = 'is on_link, but has no link table to go in: its record needs "many: true" and a key.'
    return found


def _is_one_amount(field: Field) -> bool:
    return field.type == "money" and not field.many


def _check_duplicates(duplicates: Duplicates, fields: dict[str, Field]) -> None:
    if not duplicates.match:
        raise SchemaMistake(("duplicates", "match"), '"match" is empty. Name a field, such as "address: similar".')
    single = [name for name, field in fields.items() if not field.fields and not field.many]
    for part, tests in (("match", duplicates.match), ("if_stated", duplicates.if_stated)):
        for name, test in tests.items():
            at = ("duplicates", part, name)
            if name not in single:
                raise SchemaMistake(at, f'"{name}" is not a field with a single value. {likely_fix(name, single)}')
            is_measured = fields[name].type in _MEASURED_TYPES
            if test != "same" and not (_TOLERANCE.fullmatch(test) if is_measured else test == "similar"):
                other = 'a tolerance such as 1 or "2%"' if is_measured else '"similar"'
                raise SchemaMistake(at, f'"{name}" cannot be matched by "{test}". Write "same", or {other}.')
