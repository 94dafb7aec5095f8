"""How records point at each other: those nested in one, those that one is nested in, and its likely duplicates."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from gleanery.schema.layout import Place
from gleanery.store.db.bulk import is_among
from gleanery.store.records.reader import Values, list_order, values_of
from gleanery.store.records.record_tables import RecordTables

NestedIds = dict[str, Any]
"""A row's `_id`, and under each nested field's name the same for its row, or a list of them."""


class Referrers(NamedTuple):
    """The records of `parent` that have a record at `place`, each by its id and with what their link says."""

    parent: Place
    place: Place
    links: list[tuple[int, Values]]


class Relations:
    def __init__(self, connection: Connection, tables: RecordTables) -> None:
        self._connection, self._tables = connection, tables
        self._parents = {child.path: place for place in tables.root.walk() for child in place.children.values()}

    def nested_ids(self, place: Place, ids: Collection[int]) -> dict[int, NestedIds]:
        """Return each row's tree of ids, which has the shape and the order of its record's data."""
        found: dict[int, NestedIds] = {row_id: {"_id": row_id} for row_id in ids}
        for name, child in place.children.items():
            holder, parent_column, column = self._join_of(child)
            rows = self._rows(holder, parent_column, ids)
            if child.many:
                rows.sort(key=list_order(child))
            below = self.nested_ids(child, {row[column] for row in rows} - {None})
            for row in (row for row in rows if row[column] is not None):
                if child.many:
                    found[row[parent_column]].setdefault(name, []).append(below[row[column]])
                else:
                    found[row[parent_column]][name] = below[row[column]]
        return found

    def referrers(self, own: Place, row_id: int) -> Iterator[Referrers]:
        """Yield them for each field that leads to the row's table, unless the row's own fields read that link too."""
        seen = {self._join_of(child) for child in own.children.values()}
        for place in self._tables.root.walk():
            if place.table is not own.table or not place.path:
                continue
            holder, parent_column, column = self._join_of(place)
            if (holder, column, parent_column) in seen:
                continue
            seen.add((holder, column, parent_column))
            table, parent = self._tables.tables[holder], self._parents[place.path]
            links = [
                (row[parent_column], values_of(table, row)[0] if place.link else {})
                for row in self._rows(holder, column, [row_id])
            ]
            while parent.table.kind != "records":  # a child with no key is known by the record that it belongs to
                holder, parent_column, column = self._join_of(parent)
                owners = {row[column]: row[parent_column] for row in self._rows(holder, column, dict(links))}
                links, parent = [(owners[id], said) for id, said in links if id in owners], self._parents[parent.path]
            gone = self.gone_among(parent, dict(links))
            yield Referrers(parent, place, sorted((link for link in links if link[0] not in gone), key=lambda x: x[0]))

    def gone_among(self, place: Place, ids: Collection[int]) -> set[int]:
        """Return the rows that no page shows any more."""
        columns = self._tables.tables[place.table.name].sql.c
        query = select(columns["_id"]).where(is_among(self._connection, columns["_id"], ids))
        return set(self._connection.scalars(query.where(columns["_gone_at"].is_not(None))))

    def group_members(self, groups: Collection[int]) -> dict[int, list[int]]:
        """Return the ids of the current records in each of these groups of likely duplicates."""
        found = defaultdict(list)
        for row in self._rows(self._tables.root.table.name, "_group", groups) if groups else ():
            if row["_gone_at"] is None:
                found[row["_group"]].append(row["_id"])
        return {group: sorted(ids) for group, ids in found.items()}

    def _join_of(self, place: Place) -> tuple[str, str, str]:
        """Return the table that ties the place to its parent, its column for the parent, and that for the place."""
        if not place.many:
            return self._parents[place.path].table.name, "_id", place.column
        return (place.link or place.table).name, place.parent_column, place.column if place.link else "_id"

    def _rows(self, table: str, column: str, ids: Collection[int]) -> list[dict[str, Any]]:
        sql = self._tables.tables[table].sql
        query = select(sql).where(is_among(self._connection, sql.c[column], ids))
        return [dict(row) for row in self._connection.execute(query).mappings()]
