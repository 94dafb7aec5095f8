"""Finds the rows in which a key has merged records of one site that are not the same thing."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from sqlalchemy import Connection, func, select

from gleanery.store.db.bulk import by_index
from gleanery.store.records import provenance
from gleanery.store.records.claims import CLASHES, SHOWS, are_different_things
from gleanery.store.records.record_tables import RecordTables
from gleanery.store.records.row_values import RowValues, whole_says


def describe_shared_keys(connection: Connection, tables: RecordTables, site: str) -> str | None:
    """Say how many of the site's records are hidden behind another with the same key, if any are."""
    if not tables.schema.key or not (found := list(_merged_pages(connection, tables, site))):
        return None
    key, where = " and ".join(tables.schema.key), " and ".join(found[0][:2])
    return (
        f"Different records have the same {key}, and were merged into {len(found):,} of the rows, as at {where}. "
        'Add a field that tells them apart to the schema\'s "key", and run: gleanery reextract'
    )


def _merged_pages(connection: Connection, tables: RecordTables, site: str) -> Iterator[list[str]]:
    """Yield, for each such row, the pages that disagree about it."""
    main, entries = tables.tables[tables.root.table.name], provenance.record_tables.c
    table_id = connection.scalar(select(entries.id).filter_by(name=main.name))
    sources, all_seen = provenance.sources.c, provenance.sightings.c
    is_its_page = sources.schema_name == tables.schema.name, sources.site == site
    clashes = func.count().filter(all_seen.says.contains(f'"{CLASHES}":', autoescape=True))
    suspects = (
        select(all_seen.row_id)
        .where(all_seen.table_id == table_id, all_seen.rank == SHOWS)
        .where(all_seen.source_id.in_(select(sources.id).where(*is_its_page).correlate(None)))
        .group_by(all_seen.row_id)
        .having((func.count() > 1) | (clashes > 0))
        .correlate(None)
    )
    seen = by_index(connection, provenance.sightings).c
    query = select(seen.row_id, sources.url, seen.says).where(*is_its_page, sources.id == seen.source_id)
    query = query.where(seen.table_id == table_id, seen.rank == SHOWS, seen.row_id.in_(suspects))
    values = RowValues(main, connection.dialect)
    for row_id, rows in groupby(connection.execute(query.order_by(seen.row_id, sources.url)), itemgetter(0)):
        in_row = values.load(connection, [row_id]).get(row_id, {})
        said = [(url, whole_says(says, in_row)) for _, url, says in rows]
        first_url, first = said[0]
        if pages := [url for url, says in said if CLASHES in says]:
            yield pages[:1]
        elif others := [url for url, says in said[1:] if are_different_things(main, first, says)]:
            yield [first_url, *others]
