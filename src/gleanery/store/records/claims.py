"""Takes a page's nested records apart into what the page says about each row of each table."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from gleanery.page.urls import url_key
from gleanery.recipe import Record
from gleanery.schema.layout import ADDRESS, PAGE, SITE, Place
from gleanery.store.records.cells import storable, to_cells, usual_text
from gleanery.store.records.model import MissingKey, PageRecords
from gleanery.store.records.row_keys import address_key, key_part, pair_key, row_key, stated
from gleanery.store.records.sql_tables import RecordTable

Values = dict[str, Any]
Says = dict[str, Any]
"""By field name, `[text, exact, *cells]`. By `_` and the name of a plain column, its value."""

# A sighting's rank is three times its depth in the schema, plus one of these. The lowest rank wins.
SHOWS, REPEATS, FILLS = range(3)
COMPLETES = FILLS - 3
"""The rank of a listed record's own page. It is believed before the list, but only the list keeps the row current."""
LISTED = "_listed"
"""What a list says besides the fields: the URL of the record's own page, or an empty text."""
CLASHES = "_clashes"
"""The page lists different things under this row's key."""


@dataclass(frozen=True, slots=True)
class Source:
    id: int
    site: str
    url: str
    path: str
    seen_at: datetime
    is_new: bool = False


@dataclass(slots=True)
class Claim:
    rank: int
    says: Says
    pointers: dict[str, str]
    """Columns that point at other rows, each with that row's key."""


class Claims:
    """`by_table[table][row key][source id]`. A source that claims nothing withdraws what it said before."""

    def __init__(self, tables: dict[str, RecordTable]) -> None:
        self.sources: dict[int, Source] = {}
        self.by_table: dict[str, dict[str, dict[int, Claim]]] = {name: {} for name in tables}
        self.missing_keys: list[MissingKey] = []
        self._tables = tables

    def add_page(self, source: Source, root: Place, page: PageRecords) -> None:
        self.sources[source.id] = source
        url = page.same_as or source.url
        distinct = {row_key(stated(each.data)): each.data[PAGE] for each in page.records if each.data.get(PAGE)}
        # A link that two different records share is the own page of neither.
        own_links = {link for link, count in Counter(map(url_key, distinct.values())).items() if count == 1}
        for record in page.records:
            data = record.data
            own_url = url
            if page.is_list:
                own_url = data[PAGE] if data.get(PAGE) and url_key(data[PAGE]) in own_links else ""
            if own_url and ADDRESS in root.table.key and ADDRESS in root.table.fields and not data.get(ADDRESS):
                data = data | {ADDRESS: own_url}
            key = self._root_key(source, root, data, own_url)
            claim = self._add(source, root, key, data, record.text, REPEATS if page.same_as else SHOWS)
            if page.is_list and (own_url or root.table.key):
                claim.says[LISTED] = storable(own_url)

    def _root_key(self, source: Source, root: Place, data: Values, own_url: str) -> str:
        """Return the key of a record's row. With no key in the schema, that is its own page, or else its values."""
        if root.key_is_default and own_url:
            return row_key(url_key(own_url))
        if root.key_is_default:
            return row_key(stated(data))
        url = own_url or source.url
        return self._key(source, root, data, url) or row_key(None, url_key(url), bool(own_url) or stated(data))

    def add_followed(self, source: Source, place: Place, keys: Iterable[str], record: Record | None) -> None:
        """The page fills the rows that link to it. It has no say in their keys."""
        self.sources[source.id] = source
        if record:
            data = {name: value for name, value in record.data.items() if name not in place.table.key}
            for key in keys:
                self._add(source, place, key, data, record.text, COMPLETES if source.path == PAGE else FILLS)

    def _add(self, source: Source, place: Place, key: str, data: Values, text: Values, way: int) -> Claim:
        table = self._tables[place.table.name]
        says = _says(table, place, data, text, on_link=False)
        claim = self._claim(source, table.name, key, Claim(3 * place.depth + way, says, {}))
        for name, child in place.children.items():
            if not (value := data.get(name)):
                continue
            if child.many:
                self._add_many(source, child, key, value, text.get(name) or [])
            else:
                child_key = self._key(source, child, value) or row_key(key, child.column, source.site, stated(value))
                claim.pointers.setdefault(child.column, child_key)
                self._add(source, child, child_key, value, text.get(name) or {}, SHOWS)
        return claim

    def _add_many(self, source: Source, place: Place, parent: str, items: list[Values], texts: list[Values]) -> None:
        times: Counter[str] = Counter()
        pairs: dict[str, list[Says]] = {}
        holder = place.link or place.table
        for index, data in enumerate(items):
            text = texts[index] if index < len(texts) else {}
            if (key := self._key(source, place, data)) is None:
                # By its values, not its position, so that two pages of a site that show the same child store it once.
                key = pair_key(parent, row_key(parent, holder.name, source.site, stated(data)))
                times[key] += 1
                key = row_key(key, times[key]) if times[key] > 1 else key
            self._add(source, place, key, data, text, SHOWS)
            pointers = {place.parent_column: parent}
            says: Says = {}
            if place.link:
                says = _says(self._tables[holder.name], place, data, text, on_link=True)
                if says in (known := pairs.setdefault(key, [])):
                    continue
                known.append(says)  # one actor may play two roles
                pointers[place.column] = key
                key = pair_key(*(pointers[column] for column in holder.owners))
                key = row_key(key, len(known)) if len(known) > 1 else key
            says = says | {f"_{place.position_column}": index + 1}
            self._claim(source, holder.name, key, Claim(3 * place.depth, says, pointers))

    def _claim(self, source: Source, table: str, key: str, claim: Claim) -> Claim:
        """A page that names a row twice makes one claim of it."""
        known = self.by_table[table].setdefault(key, {}).setdefault(source.id, claim)
        if known is not claim:
            if known.rank == claim.rank == SHOWS and are_different_things(self._tables[table], known.says, claim.says):
                known.says[CLASHES] = True
            known.says = known.says | claim.says if claim.rank < known.rank else claim.says | known.says
            known.pointers = claim.pointers | known.pointers
            known.rank = min(known.rank, claim.rank)
        return known

    def _key(self, source: Source, place: Place, data: Values, url: str = "") -> str | None:
        table = place.table
        parts = []
        for name in table.key:
            if field := table.fields.get(name):
                if (value := data.get(name)) is None or value == "":
                    self.missing_keys.append(MissingKey(table.name, table.key, source.url))
                    return None
                parts.append(key_part(field, value))
            else:
                parts.append(source.site if name == SITE else url_key(url))
        return row_key(*parts) if parts else None


def are_different_things(table: RecordTable, one: Says, other: Says) -> bool:
    """Tell whether two records with one key disagree in at least half of the other fields that both state."""
    shared = [name for name in table.plan.fields if name in one and name in other and name not in table.plan.key]
    return 0 < len(shared) <= 2 * sum(one[name][2:] != other[name][2:] for name in shared)


def _says(table: RecordTable, place: Place, data: Values, text: Values, on_link: bool) -> Says:
    says: Says = {}
    for name, value in data.items():
        if value is None or value == [] or (field := table.plan.fields.get(name)) is None:
            continue
        if (name in place.fields and place.fields[name].on_link) == on_link:
            cells, exact = to_cells(field, value)
            shown = text.get(name)
            says[name] = [None if shown == usual_text(value) else storable(shown), exact, *cells]
            if column := table.follow_columns.get(name):
                says[f"_{column}"] = address_key(value)
    return says
