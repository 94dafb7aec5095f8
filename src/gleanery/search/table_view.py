"""Which records of one table a user is looking at, and in which order. It reads the table itself, not the index."""

import operator
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from sqlalchemy import ColumnElement, Connection, Text, and_, cast, false, func, or_, select

from gleanery.errors import InputError, likely_fix
from gleanery.schema import Field
from gleanery.schema.layout import Place
from gleanery.search.comparisons import TEXTS, condition_of, currencies_in, is_bare_amount, sort_group_of, sort_key_of
from gleanery.search.filters import for_the_root
from gleanery.search.query import Filter
from gleanery.search.storage.catalogue import catalogue_of
from gleanery.search.substrings import contains, typed_words
from gleanery.search.typed_values import check_one_currency, whole_value
from gleanery.store.records import RecordTables
from gleanery.store.records.cells import storable
from gleanery.store.records.sql_tables import RecordTable

_FILTER = re.compile(r"(?P<minus>-?)(?P<field>[^<>=:]+?)\s*(?P<operator>[<>]=?|[=:])\s*(?P<value>\S.*)", re.DOTALL)
_ADDED = ("_site", "_page", "_first_seen", "_last_seen")
_OF_A_JSON_LIST = ('["', '", "', '"]')
_AMOUNTS = ("money", "area", "number", "integer", "duration")
_MAX_AMOUNT_WORDS = 4
_SORTED_CHARACTERS = 100


@dataclass(frozen=True)
class View:
    site: str | None = None
    words: str = ""
    """Each must stand somewhere in a record's values. Quotes keep several together."""
    filters: Sequence[str] = ()
    sort: str | None = None
    one_per_group: bool = False


class TableView:
    """`place` is the schema's root, or a nested record with a key. Only the root's nested fields are searched."""

    def __init__(self, connection: Connection, tables: RecordTables, place: Place, view: View) -> None:
        self.tables, self.place = tables, place
        self.reader = tables.reader(connection, view.site)
        self._connection, self._table = connection, tables.tables[place.table.name]
        self._languages = catalogue_of(connection).languages
        self._fields = dict(self._plain_fields())
        conditions = [*map(self._filter, view.filters), *self._words(typed_words(view.words))]
        sort_keys = self._sort_keys(view.sort.removeprefix("-")) if view.sort else []
        keys = [key.label(f"key{number}") for number, key in enumerate(sort_keys)]
        # Only ids and keys are sorted, and the count comes from the same pass over the table.
        matching = self.reader.ids(place).where(*conditions)
        if view.one_per_group and "_group" in (columns := self._table.sql.c):
            # The first of each group among the records that match, so that no filter drops a whole group.
            firsts = matching.with_only_columns(func.min(columns["_id"])).group_by(columns["_group"])
            firsts = firsts.where(columns["_group"].is_not(None)).correlate(None)
            matching = matching.where(columns["_group"].is_(None) | columns["_id"].in_(firsts))
        self._matching = matching.add_columns(*keys).cte("gleanery_matching")
        id, *order = self._matching.c
        last = [key.desc() if (view.sort or "").startswith("-") else key for key in order[-1:]]
        self._sorted = select(id).order_by(*(key.nulls_last() for key in (*order[:-1], *last)), id)

    def ids(self) -> Sequence[int]:
        return self._connection.scalars(self._sorted).all()

    def window(self, offset: int, limit: int) -> tuple[int, list[int]]:
        """How many there are, and some of their ids."""
        count = select(func.count()).select_from(self._matching).correlate(None)
        rows = self._connection.execute(
            self._sorted.add_columns(count.scalar_subquery()).offset(offset).limit(limit)
        ).all()
        if not rows:
            return self._connection.execute(count).scalar_one() if offset else 0, []
        return rows[0][1], [id for id, _ in rows]

    def _plain_fields(self) -> Iterator[tuple[str, tuple[Place, Field]]]:
        is_root = self.place is self.tables.root
        for place in self.place.walk() if is_root else [self.place]:
            for name, field in place.fields.items():
                if not field.fields and (is_root or not field.on_link):
                    yield place.path_of(name) if is_root else name, (place, field)

    def _field(self, path: str) -> tuple[Place, Field]:
        if path not in self._fields:
            raise InputError(f'"{self._table.name}" has no field "{path}". {likely_fix(path, self._fields)}')
        return self._fields[path]

    def _table_of(self, place: Place, field: Field) -> RecordTable:
        return self.tables.tables[(place.link if field.on_link and place.link else place.table).name]

    def _columns(self, place: Place, field: Field) -> list[ColumnElement[Any]]:
        table = self._table_of(place, field)
        return [table.sql.c[column] for column in table.field_columns[field.name]]

    def _for_the_table(self, place: Place, field: Field, passes: ColumnElement[bool]) -> ColumnElement[bool]:
        return passes if place is self.place else for_the_root(self.tables, place, passes, is_on_link=field.on_link)

    def _text(self, place: Place, field: Field) -> ColumnElement[str]:
        text: ColumnElement[str] = cast(self._columns(place, field)[0], Text)
        for punctuation in _OF_A_JSON_LIST if field.many else ():
            text = func.replace(text, punctuation, "\n")
        return text

    def _words(self, words: list[str]) -> Iterator[ColumnElement[bool]]:
        """Yield a condition for each word, or for several that may be one amount, as in `22.5 m²`."""
        while words:
            runs = (words[:size] for size in range(min(len(words), _MAX_AMOUNT_WORDS), 0, -1))
            readings = ((run, list(self._amounts_written_as(" ".join(run)))) for run in runs)
            run, amounts = next((reading for reading in readings if reading[1]), (words[:1], []))
            yield or_(and_(*map(self._word, run)), *amounts)
            words = words[len(run) :]

    def _word(self, word: str) -> ColumnElement[bool]:
        """The texts of each row are joined, since SQLite calls Python for every match."""
        by_table = defaultdict(list)
        for place, field in self._fields.values():
            if field.type not in ("boolean", "image"):
                by_table[place.path, field.on_link].append((place, field))
        found = []
        for fields in by_table.values():
            texts = [func.coalesce(self._text(*each), "", type_=Text).concat("\n") for each in fields]
            joined = reduce(operator.add, texts)
            found.append(self._for_the_table(*fields[0], contains(joined, word)))
        return or_(false(), *found)

    def _amounts_written_as(self, word: str) -> Iterator[ColumnElement[bool]]:
        """A number is stored as bare digits, and shown with its sign and separators: ¥59,000."""
        for place, field in () if word.isdecimal() else self._fields.values():
            if field.type in _AMOUNTS and whole_value(field, word, self._languages) is not None:
                wanted, columns = Filter(field.name, "=", word), self._columns(place, field)
                passes = condition_of(self._connection, field, columns, wanted, self._languages)
                yield self._for_the_table(place, field, passes)

    def _filter(self, text: str) -> ColumnElement[bool]:
        if not (parts := _FILTER.fullmatch(storable(text).strip())):
            raise InputError(f'"{text}" is not a filter. Write a field, one of : = < <= > >=, and a value.')
        wanted = Filter(parts["field"], parts["operator"], parts["value"])
        place, field = self._field(wanted.field)
        columns = self._columns(place, field)
        if (wanted.operator, wanted.value) == (":", "*"):
            passes: ColumnElement[bool] = columns[0].is_not(None)
        elif wanted.operator == ":" and field.type in TEXTS and not field.choices:
            passes = contains(self._text(place, field), wanted.value)
        else:
            if is_bare_amount(field, wanted, self._languages):
                is_shown = self.reader.current_rows(self._table_of(place, field))
                check_one_currency(wanted, currencies_in(self._connection, field, columns, is_shown))
            passes = condition_of(self._connection, field, columns, wanted, self._languages)
        passes = self._for_the_table(place, field, passes)
        return ~func.coalesce(passes, false()) if parts["minus"] else passes

    def _sort_keys(self, path: str) -> list[ColumnElement[Any]]:
        if path in _ADDED:
            return [self._table.sql.c[path]]
        place, field = self._field(path)
        if place is not self.place or field.many:
            raise InputError(f'"{path}" is a list or a part of a nested record. Sort by a plain field.')
        columns = self._columns(place, field)
        if field.type in TEXTS:
            return [func.lower(func.substr(columns[0], 1, _SORTED_CHARACTERS))]
        return [sort_group_of(field, columns), sort_key_of(field, columns)]
