"""Reads rows back as nested records, a few hundred at a time."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from pydantic_core import from_json
from sqlalchemy import ColumnElement, Connection, FromClause, Select, exists, func, select, true

from gleanery.schema import Schema
from gleanery.schema.layout import Place
from gleanery.store.db.bulk import by_index, is_among
from gleanery.store.records import provenance
from gleanery.store.records.cells import from_cells, usual_text
from gleanery.store.records.claims import LISTED, REPEATS
from gleanery.store.records.model import StoredRecord
from gleanery.store.records.sql_tables import RecordTable

Row = Mapping[str, Any]
Values = dict[str, Any]
Query = Select[*tuple[Any, ...]]

_ROW_BATCH_SIZE = 500
_LARGE_SHARE = 0.25


class Reader:
    """With `site`, the rows that a page of that site shows; with `one_per_group`, one of each set of duplicates."""

    def __init__(
        self,
        connection: Connection,
        schema: Schema,
        root: Place,
        tables: dict[str, RecordTable],
        site: str | None = None,
        one_per_group: bool = False,
    ) -> None:
        self._connection, self._schema, self._root, self._tables = connection, schema, root, tables
        self._site, self._one_per_group = site, one_per_group and schema.duplicates is not None
        self._main = tables[root.table.name]
        self._seen = by_index(connection, provenance.sightings).c
        self._chosen: dict[str, list[int]] = {}

    @property
    def connection(self) -> Connection:
        return self._connection

    def count(self) -> int:
        return self._connection.scalar(self._only_records(select(func.count()).select_from(self._main.sql))) or 0

    def records(self) -> Iterator[StoredRecord]:
        return self._records_in(self._root, self._batches(self._main, self._only_records(select(self._main.sql))))

    def first_records(self, count: int) -> list[StoredRecord]:
        ids = self._connection.scalars(self.ids(self._root).order_by(self._main.sql.c["_id"]).limit(count)).all()
        return list(self.records_at(self._root, ids))

    def ids(self, place: Place) -> Query:
        """A query for the current records of the schema, or of one of its nested tables."""
        table = self._tables[place.table.name]
        query = select(table.sql.c["_id"])
        return self._only_records(query) if place is self._root else self._current(table, query)

    def current_rows(self, table: RecordTable) -> ColumnElement[bool]:
        """Return the condition that the table's rows must meet to be read."""
        condition = self._current(table, select(table.sql.c["_id"])).whereclause
        return true() if condition is None else condition

    def records_at(self, place: Place, ids: Sequence[int]) -> Iterator[StoredRecord]:
        """In the order given."""
        return self._records_in(place, self._batches_at(self._tables[place.table.name], ids))

    def source_urls(self, ids: Sequence[int]) -> list[tuple[int, str]]:
        """Pair each of these records of the schema with every page that says something about it."""
        query = self._sightings(self._main).where(is_among(self._connection, self._seen.row_id, ids))
        return [(row_id, url) for row_id, url in self._connection.execute(query)]

    def _records_in(self, place: Place, batches: Iterator[list[Row]]) -> Iterator[StoredRecord]:
        for rows in batches:
            also_at = self._also_at(rows if place is self._root else [])
            for row, (data, text) in zip(rows, self._nested(place, rows), strict=True):
                yield StoredRecord(
                    row["_page"],
                    data,
                    text,
                    also_at=also_at[row["_id"]],
                    id=row["_id"],
                    site=row["_site"],
                    first_seen=row["_first_seen"],
                    last_seen=row["_last_seen"],
                    group=row.get("_group"),
                )

    def narrow(self, place: Place, ids: Sequence[int]) -> list[RecordTable]:
        """From now on `rows` gives only these records, in this order, and their nested rows. Gives their tables."""
        self._chosen = self._ids_within(place, ids)
        return [self._tables[name] for name in self._chosen]

    def rows(self, table: RecordTable) -> Iterator[Row]:
        current, ids = self._current(table, select(table.sql)), self._chosen.get(table.name)
        for rows in self._batches(table, current) if ids is None else self._batches_at(table, ids):
            if table is self._main:
                also_at = self._also_at(rows)
                yield from ({**row, "_also_at": also_at[row["_id"]]} for row in rows)
            else:
                yield from rows

    def _ids_within(self, place: Place, ids: Sequence[int]) -> dict[str, list[int]]:
        """By table, these records' rows and then the rows of all that is nested in them."""
        found = {place.table.name: list(ids)}
        for child in place.children.values():
            holder = self._tables[(child.link or child.table).name if child.many else place.table.name].sql
            wanted = holder.c[child.column if child.link or not child.many else "_id"]
            is_theirs = is_among(self._connection, holder.c[child.parent_column if child.many else "_id"], ids)
            pairs = self._connection.execute(
                select(holder.c["_id"], wanted).where(is_theirs, wanted.is_not(None))
            ).all()
            below = self._ids_within(child, sorted({child_id for _, child_id in pairs}))
            if child.link:
                below[child.link.name] = [*below.get(child.link.name, ()), *sorted(link_id for link_id, _ in pairs)]
            found |= {name: list(dict.fromkeys((*found.get(name, ()), *more))) for name, more in below.items()}
        return found

    def fill_rates(self) -> dict[str, float]:
        """For a field of a nested record, the share of that table's rows."""
        rates: dict[str, float] = {}
        for place in self._root.walk():
            for plan in filter(None, (place.table, place.link)):
                table = self._tables[plan.name]
                names = [name for name, field in place.fields.items() if field.on_link == (plan is place.link)]
                counts = [func.count().filter(self._is_filled(table, place, name)) for name in names]
                query: Query = select(func.count(), *counts).select_from(table.sql)
                query = self._only_records(query) if place is self._root else self._current(table, query)
                total, *filled = self._connection.execute(query).one()
                rates |= {place.path_of(name): count / (total or 1) for name, count in zip(names, filled, strict=True)}
        return rates

    def _is_filled(self, table: RecordTable, place: Place, name: str) -> ColumnElement[bool]:
        if (child := place.children.get(name)) and child.many:
            holder = self._tables[(child.link or child.table).name].sql
            return exists().where(holder.c[child.parent_column] == table.sql.c["_id"])
        return table.sql.c[child.column if child else table.field_columns[name][0]].is_not(None)

    def _only_records(self, query: Query) -> Query:
        """A row that other records merely name, such as a film in an actor's credits, is not a record of its own."""
        query = self._current(self._main, query)
        if self._main.plan.uses:
            query = query.where(self._sighted(self._main).where(self._seen.rank <= REPEATS).exists())
        return query

    def _current(self, table: RecordTable, query: Query) -> Query:
        if table.outlives_its_pages:
            query = query.where(table.sql.c["_gone_at"].is_(None))
        if self._site is not None:
            query = query.where(self._is_shown_by_site(table, table.sql.c["_id"]))
        if self._one_per_group and table is self._main:
            query = query.where(~self._has_earlier_twin(table.sql))
        elif self._one_per_group:
            for column in (column for column, owner in table.plan.owners.items() if owner == self._main.name):
                parent = self._main.sql.alias()
                query = query.where(
                    exists().where(parent.c["_id"] == table.sql.c[column], ~self._has_earlier_twin(parent))
                )
        return query

    def _is_shown_by_site(self, table: RecordTable, id: ColumnElement[int]) -> ColumnElement[bool]:
        """To go from a site's pages to their rows spares the rows of all other sites, but costs more for each."""
        seen, name = provenance.sightings.c, self._schema.name
        its_pages = select(provenance.sources.c.id).filter_by(schema_name=name, site=self._site)
        count = self._connection.scalar(select(func.count()).select_from(its_pages.subquery())) or 0
        of_all_sites = self._connection.scalar(select(provenance.schemas.c.last_source).filter_by(name=name)) or 0
        if count > _LARGE_SHARE * of_all_sites:
            return (
                self._sightings(table).where(self._seen.row_id == id, provenance.sources.c.site == self._site).exists()
            )
        its_rows = select(seen.row_id).where(seen.table_id == self._id_of(table), seen.source_id.in_(its_pages))
        return id.in_(its_rows)

    def _id_of(self, table: RecordTable) -> int | None:
        id: int | None = self._connection.scalar(select(provenance.record_tables.c.id).filter_by(name=table.name))
        return id

    def _has_earlier_twin(self, main: FromClause) -> ColumnElement[bool]:
        """Only a twin that is selected too can stand for a record."""
        twin = self._main.sql.alias()
        is_earlier = twin.c["_group"] == main.c["_group"], twin.c["_id"] < main.c["_id"]
        is_selected = [] if self._site is None else [self._is_shown_by_site(self._main, twin.c["_id"])]
        return exists().where(*is_earlier, twin.c["_gone_at"].is_(None), *is_selected)

    def _sighted(self, table: RecordTable) -> Query:
        return self._sightings(table).where(self._seen.row_id == table.sql.c["_id"])

    def _sightings(self, table: RecordTable) -> Query:
        seen, sources = self._seen, provenance.sources.c
        return select(seen.row_id, sources.url).where(
            seen.table_id == self._id_of(table), sources.schema_name == self._schema.name, sources.id == seen.source_id
        )

    def _also_at(self, rows: Sequence[Row]) -> dict[int, list[str]]:
        """By row, its other own pages. A list page is no record's own."""
        also_at: dict[int, list[str]] = defaultdict(list)
        if self._schema.per_page != "many":
            seen, pages = self._seen, {row["_id"]: row["_page"] for row in rows}
            query = self._sightings(self._main).where(is_among(self._connection, seen.row_id, pages))
            query = query.where(seen.rank <= REPEATS, ~seen.says.contains(f'"{LISTED}":', autoescape=True))
            for row_id, url in sorted(self._connection.execute(query)):
                if url != pages[row_id]:
                    also_at[row_id].append(url)
        return also_at

    def _batches(self, table: RecordTable, query: Query) -> Iterator[list[Row]]:
        id, last = table.sql.c["_id"], 0
        if self._site is not None:  # or each batch would find all the site's rows anew
            ids = array("q", self._connection.scalars(query.with_only_columns(id).order_by(id)))
            yield from self._batches_at(table, ids)
            return
        while rows := self._fetch(table, query.where(id > last).order_by(id).limit(_ROW_BATCH_SIZE)):
            yield rows
            last = rows[-1]["_id"]

    def _batches_at(self, table: RecordTable, ids: Sequence[int]) -> Iterator[list[Row]]:
        for start in range(0, len(ids), _ROW_BATCH_SIZE):
            some = ids[start : start + _ROW_BATCH_SIZE]
            rows = {row["_id"]: row for row in self._where(table, "_id", set(some))}
            yield [rows[id] for id in some if id in rows]

    def _fetch(self, table: RecordTable, query: Query) -> list[Row]:
        names = table.sql.c.keys()
        return [dict(zip(names, row, strict=True)) for row in self._connection.execute(query).all()]

    def _where(self, table: RecordTable, column: str, ids: set[int]) -> list[Row]:
        return self._fetch(table, select(table.sql).where(is_among(self._connection, table.sql.c[column], ids)))

    def _nested(self, place: Place, rows: Sequence[Row]) -> list[tuple[Values, Values]]:
        """Each row's data and text. The schema's depth bounds this, even where rows point at each other."""
        table = self._tables[place.table.name]
        found = [values_of(table, row) for row in rows]
        for name, child in place.children.items():
            children = self._many(child, rows) if child.many else self._by_id(child, {r[child.column] for r in rows})
            for row, (data, text) in zip(rows, found, strict=True):
                if (pair := children.get(row["_id" if child.many else child.column])) is None:
                    data[name] = [] if child.many else None
                else:
                    data[name], text[name] = pair
        return [_in_order(place, *pair) for pair in found]

    def _by_id(self, place: Place, ids: set[int]) -> dict[int, tuple[Any, Any]]:
        rows = self._where(self._tables[place.table.name], "_id", {id for id in ids if id is not None})
        return dict(zip((row["_id"] for row in rows), self._nested(place, rows), strict=True))

    def _many(self, place: Place, parents: Sequence[Row]) -> dict[int, tuple[Any, Any]]:
        holder = self._tables[(place.link or place.table).name]
        rows = self._where(holder, place.parent_column, {parent["_id"] for parent in parents})
        rows.sort(key=list_order(place))
        if place.link:
            children = self._by_id(place, {row[place.column] for row in rows})
            pairs = [_joined(place, children[row[place.column]], values_of(holder, row)) for row in rows]
        else:
            pairs = self._nested(place, rows)
        found: dict[int, tuple[Any, Any]] = {}
        for row, (data, text) in zip(rows, pairs, strict=True):
            all_data, all_text = found.setdefault(row[place.parent_column], ([], []))
            all_data.append(data)
            all_text.append(text)
        return found


def list_order(place: Place) -> Callable[[Row], tuple[Any, ...]]:
    """Return the key by which a list's rows, or its links, are sorted."""
    position = place.position_column
    return lambda row: (row[position] is None, row["_site"], row[position], row["_key"])


def values_of(table: RecordTable, row: Row) -> tuple[Values, Values]:
    """The row's own fields, and the text of those that have a value."""
    texts: Values = from_json(row["_text"] or "{}")
    exacts: Values = from_json(row["_exact"] or "{}")
    data, text = {}, {}
    for name, columns in table.field_columns.items():
        value = data[name] = from_cells(table.plan.fields[name], [row[column] for column in columns], exacts.get(name))
        if name in texts:
            text[name] = texts[name]
        elif value and isinstance(value[0] if isinstance(value, list) else value, str):
            text[name] = usual_text(value)
    return data, text


def _joined(place: Place, child: tuple[Values, Values], link: tuple[Values, Values]) -> tuple[Values, Values]:
    data, text = ({n: v for n, v in part.items() if n in place.fields and place.fields[n].on_link} for part in link)
    return _in_order(place, child[0] | data, child[1] | text)


def _in_order(place: Place, data: Values, text: Values) -> tuple[Values, Values]:
    """Just this place's fields: its table may have more, from elsewhere in the schema."""
    return {name: data.get(name) for name in place.fields}, {name: text[name] for name in place.fields if name in text}
