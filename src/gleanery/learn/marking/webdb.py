"""Annotated HTML: a page with `webdb="name"` on the elements that hold its records and their fields."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from gleanery.errors import InputError
from gleanery.page import Page
from gleanery.page.text import squeeze, text_of
from gleanery.page.tree import Element, Node
from gleanery.schema import Field, Schema
from gleanery.yamlfile import likely_fix

NAMES, VALUES, SPAN = "webdb", "webdb-values", "webdb-span"
SCHEMA = "webdb-schema"
"""The name of a meta element that holds the schema, for the types and keys that attributes don't state."""

_DEEPEST = 20


@dataclass(eq=False)
class Annotation:
    name: str
    element: Element
    values: list[str] | None = None
    """Stated where the value is not simply the element's text."""
    children: list[Annotation] = field(default_factory=list)


def annotations_of(page: Page) -> list[Annotation]:
    """The outermost ones. Of several names on one element, those that have no stated value may hold the later ones."""
    where = page.source or page.url or "The file"
    top: list[Annotation] = []
    holders: dict[Node, tuple[list[Annotation], int]] = {}
    for element in page.document.select(f"[{NAMES}]"):
        siblings, depth = next((holders[n] for n in (element, *element.ancestors) if n in holders), (top, 0))
        if depth > _DEEPEST:
            raise InputError(f'{where}: its "{NAMES}" attributes are nested more than {_DEEPEST} deep.')
        stated = _stated_values(element, where)
        for names in (element.attr(NAMES) or "").split(">"):
            level = [Annotation(name, element, stated.get(name)) for name in map(_unescaped, names.split(",")) if name]
            siblings += level
            if level and level[-1].values is None:
                siblings, depth = level[-1].children, depth + 1
                holders |= dict.fromkeys(_spanned(element), (siblings, depth))
    if not top:
        raise InputError(f'{where}: no element has a "{NAMES}" attribute. Mark a value so: <h1 {NAMES}="title">.')
    return top


def annotated_records(page: Page, schema: Schema) -> list[dict[str, list[Any]]]:
    """What the page's attributes say, in the form of an example's fields: one for each record."""
    top, where = annotations_of(page), page.source or page.url or "The file"
    records = [one.children for one in top if one.name == schema.name and one.children]
    if schema.name in schema.fields or not records:
        records = [top]
    return [_record(annotations, schema.fields, page, where) for annotations in records]


def escaped(name: str) -> str:
    return name.replace("%", "%25").replace(",", "%2C").replace(">", "%3E")


def _unescaped(name: str) -> str:
    return unquote(name.strip())


def _spanned(element: Element) -> list[Element]:
    stated = (element.attr(SPAN) or "").strip()
    siblings = [sibling for sibling in element.next_siblings if isinstance(sibling, Element)] if stated else []
    return [element, *siblings[: int(stated[:3]) - 1 if stated.isdecimal() else 0]]


def _stated_values(element: Element, where: str) -> dict[str, list[str]]:
    try:
        stated = json.loads(element.attr(VALUES) or "{}")
        return {name: [str(v) for v in (held if isinstance(held, list) else [held])] for name, held in stated.items()}
    except (ValueError, AttributeError, RecursionError):
        raise InputError(f'{where}: "{VALUES}" must be JSON such as {{"genre": ["Drama", "Comedy"]}}.') from None


def _record(annotations: list[Annotation], fields: Mapping[str, Field], page: Page, where: str) -> dict[str, list[Any]]:
    record: dict[str, list[Any]] = defaultdict(list)
    for one in _level(annotations, fields):
        if (known := fields.get(one.name)) is None:
            raise InputError(f'{where}: the schema has no field "{one.name}" there. {likely_fix(one.name, fields)}')
        if not known.fields:
            record[one.name] += filter(None, [_value(one.element, known, page)] if one.values is None else one.values)
        elif one.children:
            record[one.name].append(_record(one.children, known.fields, page, where))
        else:
            raise InputError(
                f'{where}: "{one.name}" is a record. Mark its fields within it: {", ".join(known.fields)}.'
            )
    return dict(record)


def _level(annotations: list[Annotation], fields: Mapping[str, Field]) -> Iterator[Annotation]:
    """A field marked within another field, as a year within a title, belongs to the same record."""
    for one in annotations:
        yield one
        if one.name in fields and not fields[one.name].fields:
            yield from _level(one.children, fields)


def _value(element: Element, field: Field, page: Page) -> str:
    attribute = {"url": "href", "image": "src"}.get(field.type)
    holder = attribute and (element if element.attr(attribute) else element.select_one(f"[{attribute}]"))
    if attribute and holder:
        return page.absolute(holder.attr(attribute) or "") or holder.attr(attribute) or ""
    return text_of(element) or squeeze(element.attr("content") or "")
