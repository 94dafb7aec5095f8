"""Typed filters and sorting. They are put to the records' own tables, and give the pages of the records that pass."""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, Connection, Row, Select, Table, false, func, null, or_, select

from gleanery.errors import InputError, likely_fix
from gleanery.schema.layout import Place
from gleanery.search.comparisons import TEXTS, condition_of, currencies_in, is_bare_amount, sort_group_of, sort_key_of
from gleanery.search.query import Condition, Filter
from gleanery.search.storage.packing import Mask, Numbers
from gleanery.search.storage.tables import documents
from gleanery.search.typed_values import check_one_currency, whole_value
from gleanery.store.db.bulk import is_among
from gleanery.store.records import RecordTables, stored_schemas
from gleanery.store.records.sql_tables import RecordTable

Groups = Sequence[Sequence[Condition]]

_HAS_DIGIT = re.compile(r"\d")
_FEW = 5000  # pages; naming more would cost the database more than it saves


class Passing(NamedTuple):
    """For each record: its page, its place in the order (equals share one), its schema's number, and its row's id."""

    documents: Numbers
    places: Numbers
    schemas: Numbers
    ids: Numbers


class Records:
    """A field is named by its dotted path, in any case. Of a project's schemas, only one need have it."""

    def __init__(self, connection: Connection, languages: Sequence[str]) -> None:
        self._connection, self._languages = connection, languages
        self._schemas = [RecordTables(schema) for schema in stored_schemas(connection).values()]
        self._fields = [
            {
                place.path_of(name).casefold(): (place, name)
                for place in tables.root.walk()
                for name, field in place.fields.items()
                if not field.fields
            }
            for tables in self._schemas
        ]
        self._paths = list(dict.fromkeys(path for fields in self._fields for path in fields))

    def is_filter(self, wanted: Filter) -> bool:
        """An unknown name is text, as in `std:vector`, unless it was plainly meant for a field."""
        name = wanted.field.casefold()
        is_comparison = wanted.operator not in ":=" and _HAS_DIGIT.search(wanted.value)
        if name not in self._paths and (is_comparison or get_close_matches(name, self._paths, 1, 0.8)):
            raise InputError(f"{self._unknown(wanted.field)} To search for it as text, put it in quotes.")
        return name in self._paths

    def is_one_value(self, wanted: Filter) -> bool:
        """Tell whether all the filter's words are one amount, number, date or duration of its field."""
        found = (fields.get(wanted.field.casefold()) for fields in self._fields)
        fields = [place.fields[name] for place, name in filter(None, found)]
        measured = (field for field in fields if field.type not in (*TEXTS, "boolean"))
        return any(whole_value(field, wanted.value, self._languages) is not None for field in measured)

    def passing(self, groups: Groups, sort: str | None, among: Mask) -> Passing:
        """The records that pass, of the documents in `among`."""
        sorted_by = sort and sort.removeprefix("-").casefold()
        if sorted_by is not None and sorted_by not in self._paths:
            raise InputError(self._unknown(sorted_by))
        for condition in chain(*groups):
            assert isinstance(condition.subject, Filter)
            self._check_currencies(condition.subject, among)
        each = [self._rows(number, groups, sorted_by, among) for number in range(len(self._schemas))]
        pages, ids, currencies, values = list(zip(*chain(*each), strict=True)) or ((), (), (), ())
        keys = [
            None if value is None else (currency, value) for currency, value in zip(currencies, values, strict=True)
        ]
        is_descending = bool(sort and sort.startswith("-"))
        known = sorted(set(filter(None, keys)), key=lambda key: _in_order(key[1]), reverse=is_descending)
        known.sort(key=lambda key: (key[0] is None, key[0]))
        place_of = dict(zip([*known, None], count()))
        schemas = np.repeat(np.arange(len(each)), list(map(len, each)))
        table = np.array([pages, list(map(place_of.__getitem__, keys)), schemas, ids], np.int64)
        return Passing(*table[:, np.isin(table[0], np.flatnonzero(among))])

    def values(self, passing: Passing, pages: Numbers, paths: Sequence[str]) -> dict[int, list[dict[str, Any]]]:
        """Of those pages' records, in the order asked for. Nested records are left out, unless a path leads to them."""
        found, shown = defaultdict(list), np.isin(passing.documents, pages)
        named = {path.partition(".")[0] for path in paths}
        for number, tables in enumerate(self._schemas):
            its = shown & (passing.schemas == number)
            unnamed = {name for name in tables.root.children if name.casefold() not in named}
            records = tables.reader(self._connection).records_at(tables.root, sorted(set(passing.ids[its].tolist())))
            data = {each.id: {k: v for k, v in each.data.items() if k not in unnamed} for each in records}
            for _, id, page in sorted(zip(passing.places[its], passing.ids[its], passing.documents[its], strict=True)):
                found[int(page)].append(data[id])
        return found

    def _rows(self, number: int, groups: Groups, sorted_by: str | None, among: Mask) -> Sequence[Row[*tuple[Any, ...]]]:
        """Of one schema: the document, the id, and the group and the key to sort by, of each record that passes."""
        tables = self._schemas[number]
        main = tables.tables[tables.root.table.name].sql
        passes = [or_(*(self._condition(number, condition) for condition in group)) for group in groups]
        if np.count_nonzero(among) <= _FEW:
            few = is_among(self._connection, documents.c.id, np.flatnonzero(among).tolist())
            passes.append(main.c["_page"].in_(select(documents.c.url).where(few).correlate(None)))
        query = select(documents.c.id, main.c["_id"], *self._sort_keys(number, sorted_by))
        query = query.join_from(main, documents, documents.c.url == main.c["_page"])
        return self._connection.execute(query.where(main.c["_gone_at"].is_(None), *passes)).all()

    def _check_currencies(self, wanted: Filter, among: Mask) -> None:
        if len(self._currencies(wanted, None)) > 1:  # seldom so, and cheaper to ask than which of them the pages have
            ours = is_among(self._connection, documents.c.id, np.flatnonzero(among).tolist())
            check_one_currency(wanted, self._currencies(wanted, select(documents.c.url).where(ours)))

    def _currencies(self, wanted: Filter, pages: Select[Any] | None) -> set[str]:
        """Return the currencies that a bare amount would be compared with. Other filters have none."""
        currencies: set[str] = set()
        for tables, fields in zip(self._schemas, self._fields, strict=True):
            if (found := fields.get(wanted.field.casefold())) is None:
                continue
            field, table = found[0].fields[found[1]], _table_of(tables, *found)
            if is_bare_amount(field, wanted, self._languages):
                columns = [table.sql.c[column] for column in table.field_columns[field.name]]
                where = [table.sql.c["_gone_at"].is_(None)] if table.outlives_its_pages else []
                where += [] if pages is None else [table.sql.c["_page"].in_(pages)]
                currencies |= currencies_in(self._connection, field, columns, *where)
        return currencies

    def _sort_keys(self, number: int, path: str | None) -> tuple[ColumnElement[Any], ColumnElement[Any]]:
        if path is None or path not in self._fields[number]:
            return null().label("sort_group"), null().label("sort_key")
        place, name = self._fields[number][path]
        if place.path or place.fields[name].many:
            raise InputError(f'"{path}" is a list or a part of a nested record. Sort by a plain field.')
        table = self._schemas[number].tables[place.table.name]
        field, columns = place.fields[name], [table.sql.c[column] for column in table.field_columns[name]]
        return sort_group_of(field, columns), sort_key_of(field, columns)

    def _condition(self, number: int, condition: Condition) -> ColumnElement[bool]:
        wanted = condition.subject
        assert isinstance(wanted, Filter)
        passes = self._passes(number, wanted)
        return ~func.coalesce(passes, false()) if condition.is_negated else passes

    def _passes(self, number: int, wanted: Filter) -> ColumnElement[bool]:
        if (found := self._fields[number].get(wanted.field.casefold())) is None:
            return false()
        (place, name), tables = found, self._schemas[number]
        field = place.fields[name]
        table = _table_of(tables, place, name)
        columns = [table.sql.c[column] for column in table.field_columns[name]]
        passes = condition_of(self._connection, field, columns, wanted, self._languages)
        return for_the_root(tables, place, passes, is_on_link=table.plan is place.link)

    def _unknown(self, name: str) -> str:
        if not self._paths:
            return f'There is no field "{name}": this project was harvested with no schema.'
        return f'There is no field "{name}". {likely_fix(name, self._paths)}'


def for_the_root(
    tables: RecordTables, place: Place, passes: ColumnElement[bool], *, is_on_link: bool
) -> ColumnElement[bool]:
    """A record passes if any of its nested records does."""
    parent = next((other for other in tables.root.walk() if any(c is place for c in other.children.values())), None)
    if parent is None:
        return passes
    own, above = tables.tables[place.table.name].sql, tables.tables[parent.table.name].sql
    if place.link:
        link = tables.tables[place.link.name].sql
        passes = passes if is_on_link else link.c[place.column].in_(_those(own, "_id", passes))
        passes = above.c["_id"].in_(_those(link, place.parent_column, passes))
    elif place.many:
        passes = above.c["_id"].in_(_those(own, place.parent_column, passes))
    else:
        passes = above.c[place.column].in_(_those(own, "_id", passes))
    return for_the_root(tables, parent, passes, is_on_link=False)


def _table_of(tables: RecordTables, place: Place, name: str) -> RecordTable:
    return tables.tables[(place.link if place.fields[name].on_link and place.link else place.table).name]


def _those(table: Table, column: str, passes: ColumnElement[bool]) -> Select[Any]:
    return select(table.c[column]).where(passes).correlate(None)


def _in_order(key: Any) -> tuple[bool, Any]:
    """Two schemas may give one name to a number and to a text."""
    return (True, key.casefold()) if isinstance(key, str) else (False, key)
