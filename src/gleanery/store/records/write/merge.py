"""Works out a row from its sightings. The result does not depend on their order."""

from typing import Any, NamedTuple

from gleanery.store.db.bulk import compact_json
from gleanery.store.records.claims import FILLS, LISTED, Says
from gleanery.store.records.sql_tables import RecordTable

_ELLIPSES = ("…", "...")


class Sighting(NamedTuple):
    """Sightings sort by who is believed first. Among equals it is the shortest address, which is likely the main."""

    rank: int
    url_length: int
    url: str
    path: str
    source_id: int
    site: str
    says: Says


def merged_columns(table: RecordTable) -> list[str]:
    field_columns = (column for columns in table.field_columns.values() for column in columns)
    return [*field_columns, *table.plain_columns, "_text", "_exact", "_site", "_page"]


def merge(table: RecordTable, sightings: list[Sighting]) -> tuple[list[Any] | None, set[int]]:
    """The values of `merged_columns`, or None if no page shows the row; and the sources that had a part in them."""
    sightings.sort()
    first = next((sighting for sighting in sightings if sighting.rank % 3 != FILLS), None)
    if first is None:
        return None, {sighting.source_id for sighting in sightings}
    says, deciders = (first.says, set()) if len(sightings) == 1 else _best(table, sightings)
    deciders.add(first.source_id)
    url = first.says.get(LISTED) or first.url
    row: list[Any] = []
    texts, exacts = {}, {}
    for name, columns in table.field_columns.items():
        if (said := says.get(name)) is None:
            row += [None] * len(columns)
            continue
        row += said[2:]
        if said[0] is not None:
            texts[name] = said[0]
        if said[1] is not None:
            exacts[name] = said[1]
    row += [says.get(f"_{column}") for column in table.plain_columns]
    row += [compact_json(texts) if texts else None, compact_json(exacts) if exacts else None, first.site, url]
    return row, deciders


def _best(table: RecordTable, sightings: list[Sighting]) -> tuple[Says, set[int]]:
    says: Says = {}
    deciders = {}
    for sighting in sightings:
        for name, said in sighting.says.items():
            if name not in says or (_is_cut_short(table, name, says[name]) and not _is_cut_short(table, name, said)):
                says[name], deciders[name] = said, sighting.source_id
    return says, set(deciders.values())


def _is_cut_short(table: RecordTable, name: str, said: Any) -> bool:
    """Lists shorten long titles, and the page behind the link has them whole."""
    field = table.plan.fields.get(name)
    return field is not None and field.type == "text" and said[2].endswith(_ELLIPSES)
