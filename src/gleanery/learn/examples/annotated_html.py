"""Annotated HTML: a page with `webdb="name"` on the elements that hold its records and their fields."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from gleanery.errors import InputError, likely_fix
from gleanery.page import Page
from gleanery.page.text import squeeze, text_of
from gleanery.page.tree import Element, Node
from gleanery.schema import Field, Schema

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
    fields: Mapping[str, Field] | None = None
    """What the schema has under that name, if it has the name."""
    parent: Annotation | None = None
    children: list[Annotation] = field(default_factory=list)

    def chain(self) -> Iterator[Annotation]:
        yield self
        if self.parent:
            yield from self.parent.chain()


def annotations_of(page: Page, name: str, fields: Mapping[str, Field]) -> list[Annotation]:
    """The outermost ones. Each belongs to the nearest record around it that has such a field, or else to the nearest.

    `name` and `fields` are of the page's own record, as far as they are known.
    """
    where = _name_of(page)
    top = Annotation(
        "", Element("html"), fields={name: Field(name=name, fields=dict(fields)), **fields} if fields else None
    )
    holders: dict[Node, Annotation] = {}
    for element in page.document.select(f"[{NAMES}]"):
        holder = next((holders[node] for node in (element, *element.ancestors) if node in holders), top)
        stated = _stated_values(element, where)
        for names in (element.attr(NAMES) or "").split(">"):
            if len(chain := list(holder.chain())) > _DEEPEST:
                raise InputError(f'{where}: its "{NAMES}" attributes are nested more than {_DEEPEST} deep.')
            for own in filter(None, map(_unescaped, names.split(","))):
                parent = next((outer for outer in chain if own in (outer.fields or ())), chain[0])
                known = (parent.fields or {}).get(own)
                inner = known.fields if known else None
                parent.children.append(Annotation(own, element, stated.get(own), inner, parent))
                if inner or (inner is None and own not in stated):
                    holder = parent.children[-1]
                    holders |= dict.fromkeys(_spanned(element), holder)
    if not top.children:
        raise InputError(f'{where}: no element has a "{NAMES}" attribute. Mark a value so: <h1 {NAMES}="title">.')
    return top.children


def annotated_records(page: Page, schema: Schema) -> list[dict[str, list[Any]]]:
    """What the page's attributes say, in the form of an example's fields: one for each record."""
    top = annotations_of(page, schema.name, schema.fields)
    records = [one.children for one in top if one.name == schema.name and one.children]
    if schema.name in schema.fields or not records:
        records = [top]
    return [_record(annotations, schema.fields, page, _name_of(page)) for annotations in records]


def escaped(name: str) -> str:
    return name.replace("%", "%25").replace(",", "%2C").replace(">", "%3E")


def _name_of(page: Page) -> str:
    return page.source or page.url or "The file"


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
    for one in annotations:
        if (known := fields.get(one.name)) is None:
            raise InputError(f'{where}: the schema has no field "{one.name}" there. {likely_fix(one.name, fields)}')
        if not known.fields:
            record[one.name] += filter(None, [_value(one.element, known, page)] if one.values is None else one.values)
        elif one.children:
            record[one.name].append(_record(one.children, known.fields, page, where))
        elif not any(other.children for other in annotations if other.name == one.name):
            raise InputError(
                f'{where}: "{one.name}" is a record. Mark its fields within it: {", ".join(known.fields)}.'
            )
    return dict(record)


def _value(element: Element, field: Field, page: Page) -> str:
    attribute = {"url": "href", "image": "src"}.get(field.type)
    holder = attribute and (element if element.attr(attribute) else element.select_one(f"[{attribute}]"))
    if attribute and holder:
        return page.absolute(holder.attr(attribute) or "") or holder.attr(attribute) or ""
    return text_of(element) or squeeze(element.attr("content") or "")
