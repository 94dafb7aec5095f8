"""A schema as marks, and marks as a schema. What marks don't say, such as labels and choices, is carried over."""

from collections.abc import Iterator, Mapping
from typing import Literal

from gleanery.annotator.marks.model import ROOT, Mark, Marks
from gleanery.errors import InputError
from gleanery.schema import Field, Schema
from gleanery.schema.checks import check_schema
from gleanery.schema.mistake import SchemaMistake
from gleanery.schema.model import Duplicates

_MEASURED = ("integer", "number", "year", "money", "area")


def marks_of(schema: Schema) -> list[Mark]:
    marks = [Mark(id=ROOT, name=schema.name, kind="node", many=schema.per_page == "many", saved_as="")]

    def add(record: Schema | Field, parent: Mark) -> None:
        ids = {}
        for field in record.fields.values():
            ids[field.name] = len(marks)
            mark = Mark(
                id=len(marks),
                parent=parent.id,
                kind="node" if field.fields else "field",
                type=None if field.fields else field.type,
                key=field.name in record.key,
                saved_as=f"{parent.saved_as}.{field.name}" if parent.saved_as else field.name,
                **field.model_dump(include={"name", "many", "follow", "on_link", "table", "link_table"}),
            )
            marks.append(mark)
            add(field, mark)
        for name, id in ids.items():
            marks[id] = marks[id].but(months_of=ids.get(record.fields[name].months_of or ""))

    add(schema, marks[0])
    return marks


def _per_page(marks: Marks, saved: Schema | None) -> Literal["one", "many"] | None:
    """A schema that leaves the shape to each site goes on doing so."""
    if saved and saved.per_page is None:
        return None
    return "many" if marks.root.many else "one" if saved else None


def schema_of(marks: Marks, saved: Schema | None) -> Schema | None:
    """None while no field is marked. A node with no field in it is left out."""
    known = dict(fields_by_path(saved.fields)) if saved else {}
    if not (fields := _fields(marks, marks.root, known, is_linked=False)):
        return None
    schema = Schema(
        name=marks.root.name,
        description=saved.description if saved else "",
        per_page=_per_page(marks, saved),
        key=_key(marks, marks.root, saved),
        fields=fields,
        duplicates=_duplicates(saved, _new_names(marks, marks.root), fields) if saved else None,
    )
    try:
        check_schema(schema)
    except SchemaMistake as mistake:
        raise InputError(f"{str(mistake)[:1].upper()}{str(mistake)[1:]}") from None
    return schema


def fields_by_path(fields: Mapping[str, Field], prefix: str = "") -> Iterator[tuple[str, Field]]:
    for name, field in fields.items():
        yield prefix + name, field
        yield from fields_by_path(field.fields, f"{prefix}{name}.")


def saved_name(marks: Marks, mark: Mark) -> str | None:
    """None for a new mark, and for one that was saved under another node."""
    above = marks.parent_of(mark).saved_as
    prefix = f"{above}." if above else ""
    if above is None or not mark.saved_as or not mark.saved_as.startswith(prefix):
        return None
    return mark.saved_as.removeprefix(prefix)


def month_bases(marks: Marks, mark: Mark) -> list[Mark]:
    """List the marks that this one may be given in months of."""
    siblings = marks.children(marks.parent_of(mark))
    amounts = {
        other.id: other for other in siblings if (other.kind, other.type, other.many) == ("field", "money", False)
    }
    bases = [other for other in amounts.values() if other.id != mark.id and other.months_of not in amounts]
    return bases if mark.id in amounts else []


def _fields(marks: Marks, node: Mark, known: Mapping[str, Field], *, is_linked: bool) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    children = marks.children(node)
    for mark in children:
        if sum(other.name == mark.name for other in children) > 1:
            raise InputError(f'"{node.name}" already has a mark named "{mark.name}". Choose another name.')
        saved = known.get(mark.saved_as or "")
        is_same_kind = saved and bool(saved.fields) == (mark.kind == "node")
        field = saved if saved and is_same_kind else mark.imported_field or Field(name=mark.name)
        if mark.kind == "field":
            fields[mark.name] = _value_field(mark, field, is_linked)
        elif nested := _nested_field(marks, mark, field, known):
            fields[mark.name] = nested
    has_values = any(not field.follow and not field.on_link for field in fields.values())
    for mark in (mark for mark in children if mark.name in fields):
        months_of = next((base.name for base in month_bases(marks, mark) if base.id == mark.months_of), None)
        changes = {"months_of": months_of, "follow": fields[mark.name].follow and has_values}
        fields[mark.name] = fields[mark.name].model_copy(update=changes)
    return fields


def _value_field(mark: Mark, saved: Field, is_linked: bool) -> Field:
    type = mark.type or "text"
    # The former name is the word that other sites' rules were found by.
    labels = saved.labels if saved.name in (mark.name, *saved.labels) else (*saved.labels, saved.name)
    changes = {"name": mark.name, "type": type, "many": mark.many, "follow": mark.follow, "labels": labels}
    retyped: dict[str, object] = {} if type == saved.type else {"choices": {}, "pattern": None, "examples": ()}
    return saved.model_copy(update=changes | retyped | {"on_link": mark.on_link and is_linked})


def _nested_field(marks: Marks, mark: Mark, saved: Field, known: Mapping[str, Field]) -> Field | None:
    key = _key(marks, mark, saved)
    is_linked = mark.many and bool(key)
    if not (fields := _fields(marks, mark, known, is_linked=is_linked)):
        return None
    table, link_table = mark.table, mark.link_table
    if saved.name != mark.name and saved.fields:  # its rows stay where they are
        parent = marks.parent_of(mark)
        table = table or saved.name
        link_table = link_table or f"{parent.table or saved_name(marks, parent) or parent.name}_{saved.name}"
    changes = {"name": mark.name, "many": mark.many, "key": key, "fields": fields, "table": table}
    return saved.model_copy(update=changes | {"link_table": link_table if is_linked else None})


def _key(marks: Marks, node: Mark, saved: Schema | Field | None) -> tuple[str, ...]:
    """In its saved order, and with the parts that are no fields, such as `site`."""
    marked = [mark.name for mark in marks.children(node) if mark.key]
    new_names = _new_names(marks, node)
    kept = [new_names.get(part) if part in saved.fields else part for part in saved.key] if saved else []
    names = {mark.name for mark in marks.children(node)}
    parts = [part for part in kept if part and (part in marked or part not in names)]
    key = tuple(dict.fromkeys([*parts, *marked]))
    return () if key == ("site",) and (not saved or saved.key != key) else key


def _new_names(marks: Marks, node: Mark) -> dict[str, str]:
    return {former: mark.name for mark in marks.children(node) if (former := saved_name(marks, mark))}


def _duplicates(saved: Schema, new_names: Mapping[str, str], fields: Mapping[str, Field]) -> Duplicates | None:
    """With a part of `match` gone, the rest would take different things for one."""

    def kept(tests: Mapping[str, str]) -> dict[str, str]:
        alive = {former: fields[new_names[former]] for former in tests if new_names.get(former) in fields}
        return {
            field.name: tests[former]
            if (field.type in _MEASURED) == (saved.fields[former].type in _MEASURED)
            else "same"
            for former, field in alive.items()
            if not field.many
        }

    if not saved.duplicates or len(match := kept(saved.duplicates.match)) < len(saved.duplicates.match):
        return None
    return Duplicates(match=match, if_stated=kept(saved.duplicates.if_stated))
