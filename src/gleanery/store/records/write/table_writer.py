"""Brings one table, and its sightings, in line with what some pages now claim."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from gleanery.store.db.bulk import by_index, delete_rows, insert_rows, is_among, stamp, update_rows
from gleanery.store.records import provenance
from gleanery.store.records.claims import Claims, Says
from gleanery.store.records.row_values import RowValues, stored_says, whole_says
from gleanery.store.records.sql_tables import RecordTable
from gleanery.store.records.write.merge import Sighting, merge, merged_columns
from gleanery.values.dates import Counted

_SIGHTINGS = provenance.sightings


@dataclass(slots=True)
class _Row:
    key: str
    first_seen: datetime
    last_seen: datetime
    follows: tuple[str | None, ...]
    is_new: bool


class _Stored(NamedTuple):
    sighting: Sighting
    decides: bool
    says: str


class TableWriter:
    """Making one finds or gives out the ids of the claimed rows, which other tables' rows may then point at."""

    def __init__(
        self, connection: Connection, schema_name: str, table: RecordTable, entry: Any, claims: Claims
    ) -> None:
        self.ids: dict[str, int] = {}
        self.moved_links: set[tuple[str, str]] = set()
        """Each (follow field, address) that a row has begun or ceased to link to."""
        self._connection, self._schema_name, self._table, self._table_id = connection, schema_name, table, entry.id
        self._claims, self._sources = claims.by_table[table.name], claims.sources
        self._rows: dict[int, _Row] = {}
        self._values = RowValues(table, connection.dialect)
        self._in_rows: dict[int, Says] = {}
        self._seen_again: set[int] = set()
        self._dead: list[tuple[int]] = []
        if self._claims:
            self._load_rows(table.sql.c["_key"], self._claims)
            self._keep_counted_dates()
            self._note_rows(entry.last_id)

    def write(self, ids: dict[str, dict[str, int]]) -> None:
        added, withdrawn, undecided = self._changes(ids)
        delete_rows(self._connection, _SIGHTINGS, [(self._table_id, *pair) for pair in withdrawn])
        if unknown := undecided - self._rows.keys():
            self._load_rows(self._table.sql.c["_id"], unknown)
        # Unless a deciding sighting has left, only a newcomer can beat the deciding ones. So a tag on a million
        # records costs no more to see again than a rare one.
        contested = {row_id for row_id in added if not self._rows[row_id].is_new} - undecided
        known: dict[int, list[_Stored]] = defaultdict(list)
        for row_id, stored in (*self._stored(undecided, False), *self._stored(contested, True)):
            known[row_id].append(stored)
        rows, columns = {}, merged_columns(self._table)
        new_sightings, altered = [], []
        for row_id in sorted((added.keys() | undecided) & self._rows.keys()):
            fresh, old = added.get(row_id, ()), known.get(row_id, ())
            row, deciders = merge(self._table, [*fresh, *(stored.sighting for stored in old)])
            in_row = self._values.of_row(dict(zip(columns, row, strict=True))) if row else {}
            must_write = row_id in undecided
            for sighting in fresh:
                decides = sighting.source_id in deciders
                says = stored_says(sighting.says, in_row if decides else {})
                new_sightings.append((self._table_id, sighting.source_id, row_id, sighting.rank, decides, says))
                must_write |= decides
            for sighting, decided, said in old:
                decides = sighting.source_id in deciders
                says = stored_says(sighting.says, in_row if decides else {})
                if (decides, says) != (decided, said):
                    altered.append((decides, says, self._table_id, sighting.source_id, row_id))
                    must_write = True
            if must_write:
                rows[row_id] = row
        insert_rows(self._connection, _SIGHTINGS, _SIGHTINGS.c.keys(), new_sightings)
        update_rows(self._connection, _SIGHTINGS, ["decides", "says"], altered)
        self._write_rows(rows)

    def delete_dead_rows(self) -> None:
        """Last of all, once nothing points at them."""
        delete_rows(self._connection, self._table.sql, self._dead)

    def _load_rows(self, column: ColumnElement[Any], values: Collection[int | str]) -> None:
        names = ("_id", "_key", "_first_seen", "_last_seen", *self._table.follow_columns.values())
        query = select(*(self._table.sql.c[name] for name in names)).where(is_among(self._connection, column, values))
        rows = self._connection.execute(query).all()
        self._in_rows |= self._values.load(self._connection, [row[0] for row in rows])
        for row_id, key, first_seen, last_seen, *follows in rows:
            self.ids[key] = row_id
            self._rows[row_id] = _Row(key, first_seen, last_seen, tuple(follows), is_new=False)

    def _keep_counted_dates(self) -> None:
        """Let a stored date stand if "2 weeks ago" may still mean it."""
        sql = self._table.sql
        for name, field in self._table.plan.fields.items():
            if field.type not in ("date", "year"):
                continue
            counted = [
                (key, said)
                for key, claims in self._claims.items()
                for claim in claims.values()
                if key in self.ids and (said := claim.says.get(name)) and isinstance(said[2], Counted)
            ]
            if counted:
                query = select(sql.c["_key"], sql.c[self._table.field_columns[name][0]])
                found = query.where(is_among(self._connection, sql.c["_key"], {key for key, _ in counted}))
                stored = {row[0]: row[1] for row in self._connection.execute(found)}
                for key, said in counted:
                    if stored[key] is not None and said[2].allows(stored[key]):
                        said[2] = stored[key]

    def _note_rows(self, last_id: int) -> None:
        next_id = last_id
        no_links = (None,) * len(self._table.follow_columns)
        for key, claims in self._claims.items():
            times = [self._sources[source].seen_at for source in claims]
            first, last = min(times), max(times)
            if (row_id := self.ids.get(key)) is None:
                self.ids[key] = next_id = next_id + 1
                self._rows[next_id] = _Row(key, first, last, no_links, is_new=True)
            elif first < (row := self._rows[row_id]).first_seen or last > row.last_seen:
                row.first_seen, row.last_seen = min(first, row.first_seen), max(last, row.last_seen)
                self._seen_again.add(row_id)
        if next_id > last_id:
            update_rows(self._connection, provenance.record_tables, ["last_id"], [(next_id, self._table_id)])

    def _changes(
        self, ids: dict[str, dict[str, int]]
    ) -> tuple[dict[int, list[Sighting]], list[tuple[int, int]], set[int]]:
        """The new sightings by row, the (source, row) of those that no longer hold, and the rows that rested on one."""
        before = {}
        if revisited := [source.id for source in self._sources.values() if not source.is_new]:
            query = select(_SIGHTINGS).filter_by(table_id=self._table_id)
            found = self._connection.execute(query.where(is_among(self._connection, _SIGHTINGS.c.source_id, revisited)))
            before = {(source, row): (rank, says, decides) for _, source, row, rank, decides, says in found.all()}
        targets = self._table.plan.owners | self._table.plan.references
        added = defaultdict(list)
        for key, claims in self._claims.items():
            row_id = self.ids[key]
            for source_id, claim in claims.items():
                for column, target in claim.pointers.items():
                    claim.says[f"_{column}"] = ids[targets[column]][target]
                if old := before.get((source_id, row_id)):
                    rank, says, decides = old
                    in_row = self._in_rows.get(row_id, {}) if decides else {}
                    if (rank, says) == (claim.rank, stored_says(claim.says, in_row)):
                        del before[source_id, row_id]
                        continue
                source = self._sources[source_id]
                sighting = Sighting(
                    claim.rank, len(source.url), source.url, source.path, source_id, source.site, claim.says
                )
                added[row_id].append(sighting)
        return added, list(before), {row_id for (_, row_id), (_, _, decides) in before.items() if decides}

    def _stored(self, row_ids: set[int], only_deciding: bool) -> Iterator[tuple[int, _Stored]]:
        if not row_ids:
            return
        seen, sources = by_index(self._connection, _SIGHTINGS).c, provenance.sources.c
        query = (
            select(seen.row_id, seen.decides, seen.rank, seen.says, sources.url, sources.path, sources.id, sources.site)
            .where(seen.table_id == self._table_id, is_among(self._connection, seen.row_id, row_ids))
            .where(seen.decides.in_([True] if only_deciding else [True, False]))
            .where(sources.schema_name == self._schema_name, sources.id == seen.source_id)
        )
        for row_id, decides, rank, says, url, path, source_id, site in self._connection.execute(query).all():
            whole = whole_says(says, self._in_rows.get(row_id, {}))
            yield row_id, _Stored(Sighting(rank, len(url), url, path, source_id, site, whole), decides, says)

    def _write_rows(self, rows: dict[int, list[Any] | None]) -> None:
        table, connection = self._table, self._connection
        columns = [*merged_columns(table), "_first_seen", "_last_seen"]
        follow_indexes = {name: columns.index(column) for name, column in table.follow_columns.items()}
        inserted, updated, gone = [], [], []
        for row_id, values in rows.items():
            row = self._rows[row_id]
            for (name, index), old in zip(follow_indexes.items(), row.follows, strict=True):
                if old != (new := values[index] if values else None):
                    self.moved_links.update((name, address) for address in (old, new) if address)
            if values is None:
                gone.append(row_id)
            elif row.is_new:
                inserted.append((*values, stamp(row.first_seen), stamp(row.last_seen), row.key, row_id))
            else:
                revival = (None,) if table.outlives_its_pages else ()
                updated.append((*values, stamp(row.first_seen), stamp(row.last_seen), *revival, row_id))
        seen = [
            (stamp(self._rows[i].first_seen), stamp(self._rows[i].last_seen), i) for i in self._seen_again - rows.keys()
        ]
        insert_rows(connection, table.sql, [*columns, "_key", "_id"], inserted)
        update_rows(connection, table.sql, [*columns, "_gone_at"] if table.outlives_its_pages else columns, updated)
        update_rows(connection, table.sql, ["_first_seen", "_last_seen"], seen)
        if gone and table.outlives_its_pages:
            marks = dict.fromkeys(table.follow_columns.values())
            ended = [(stamp(datetime.now(UTC)), *marks.values(), row_id) for row_id in gone]
            update_rows(connection, table.sql, ["_gone_at", *marks], ended)
        else:
            self._dead = [(row_id,) for row_id in gone]
