"""On a revisit a new or changed target is stored at once, but its records wait for the check for drift."""

from collections.abc import Collection

from sqlalchemy import Connection

from gleanery.pipeline.runtime.crash_journal import PAGE_FAULTS
from gleanery.recipe import Record
from gleanery.recipe.extractor import Extractor
from gleanery.schema import Field, Schema
from gleanery.store.pages import StoredPage, pages_at
from gleanery.store.quarantine import Unchecked, add_unchecked
from gleanery.values import json


def quarantine(
    connection: Connection, site_id: int, extractor: Extractor, keys: Collection[int], replaced: Collection[int]
) -> Collection[StoredPage]:
    """Queue the pages for the drift check, and return the former contents of those that are among the `replaced`.

    Call it before those are overwritten.
    """
    changed = [key for key in keys if key in replaced]
    former = {key: page for key, page in pages_at(connection, site_id, changed).items() if page.facts.kind == "target"}
    rows = [with_past(Unchecked(site_id, key), former.get(key), extractor) for key in keys]
    add_unchecked(connection, rows, changed)
    return former.values()


def with_past(row: Unchecked, former: StoredPage | None, extractor: Extractor) -> Unchecked:
    try:
        records = extractor.records(former.page()) if former else []
    except PAGE_FAULTS:
        return row  # it gave no records then either
    if former and records:
        said = [[record.data, record.text] for record in records]
        row.records, row.body = json.dumps([_types_of(extractor.recipe.site_schema), said]), former.compressed
    return row


def records_before(row: Unchecked, url: str, schema: Schema) -> list[Record]:
    """Return the page's former records, without the fields that the schema has dropped or changed since."""
    types, said = json.loads(row.records or "[{}, []]")
    kept = {name for name, kind in _types_of(schema).items() if types.get(name) == kind}
    pairs = ([{name: part[name] for name in part if name in kept} for part in parts] for parts in said)
    return [Record(url, data, text) for data, text in pairs]


def _types_of(schema: Schema) -> dict[str, str]:
    def type_of(name: str, fields: dict[str, Field]) -> str:
        field = fields[name]
        return f"{name} {field.type} {field.many} ({' '.join(type_of(child, field.fields) for child in field.fields)})"

    return {name: type_of(name, schema.fields) for name in schema.fields}
