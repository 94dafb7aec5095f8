"""A query to its hits."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, reduce
from typing import TYPE_CHECKING

import numpy as np
from sqlalchemy import Connection, func, select

from gleanery.errors import InputError
from gleanery.search.language import stop_words
from gleanery.search.matches import Matches, matches_of
from gleanery.search.model import Hit, SearchResults
from gleanery.search.query import Condition, Filter, OnSite, Words, parse_query
from gleanery.search.ranking import SHARES, Ranking, Weights
from gleanery.search.snippets import Places, marked, snippet_of
from gleanery.search.storage.index import Index
from gleanery.search.storage.packing import Mask, Numbers, unpacked
from gleanery.search.storage.tables import TEXT, TITLE, documents
from gleanery.store.db.compression import decompressed
from gleanery.store.db.tables import sites

if TYPE_CHECKING:
    from gleanery.search.filters import Passing, Records

_HIT_BATCH_SIZE = 500


def find(connection: Connection, text: str, limit: int = 10, offset: int = 0) -> SearchResults:
    """The connection must see one state of the database throughout."""
    if limit < 1 or offset < 0:
        raise InputError("The limit must be 1 or more, and the offset 0 or more.")
    unindexed = _unindexed_sites(connection)
    if unindexed and len(unindexed) == connection.scalar(select(func.count()).select_from(sites)):
        raise InputError(
            'There is no search index, because of the setting "index: false". '
            "To search, take that out of gleanery.yaml and run: gleanery search --rebuild"
        )
    return replace(Search(connection, Index(connection), text).results(limit, offset), unindexed_sites=unindexed)


def _unindexed_sites(connection: Connection) -> tuple[str, ...]:
    """A site's state is long, so it is read only for a site that has no page in the index."""
    its_pages = select(documents.c.id).where(documents.c.site_id == sites.c.id, documents.c.dropped_at.is_(None))
    query = select(sites.c.name, sites.c.memory).where(~its_pages.exists()).order_by(sites.c.id)
    return tuple(name for name, state in connection.execute(query) if not state.get("is_indexed", True))


class Search:
    def __init__(self, connection: Connection, index: Index, text: str) -> None:
        self._connection, self._catalogue = connection, index.catalogue
        self._query = query = parse_query(
            text, lambda wanted: self._records.is_filter(wanted), lambda wanted: self._records.is_one_value(wanted)
        )
        if not query.groups and query.sort is None:
            raise InputError("The query has nothing to search for. Give a word, a number or a filter.")
        conditions = [condition for group in query.groups for condition in group]
        words = dict.fromkeys(c.subject for c in conditions if isinstance(c.subject, Words))
        self._matches = {subject: matches_of(index, subject) for subject in words}
        self._sought = {subject: found for subject, found in self._matches.items() if Condition(subject) in conditions}
        # These are put to the records together, since a page may have many and one of them must pass them all.
        self._filters = [group for group in query.groups if all(isinstance(c.subject, Filter) for c in group)]
        self._is_of_records = bool(self._filters) or query.sort is not None

    @cached_property
    def _records(self) -> "Records":
        from gleanery.search.filters import Records  # it doubles the time that a search takes to start

        return Records(self._connection, self._catalogue.languages)

    def ranking(self, weights: Weights) -> Ranking:
        return Ranking(self._catalogue, self._found, list(self._sought.values()), weights)

    def results(self, limit: int, offset: int) -> SearchResults:
        ranking, found = self.ranking(Weights()), self._found
        columns: Numbers
        if self._query.sort is None:
            columns = ranking.best(offset + limit)[offset:]
        else:
            places = np.full(self._catalogue.size, len(self._passing_records.places))
            np.minimum.at(places, self._passing_records.documents, self._passing_records.places)
            columns = np.lexsort((-ranking.shares.sum(axis=0), places[found]))[offset : offset + limit]
        hits: list[Hit] = []
        for start in range(0, len(columns), _HIT_BATCH_SIZE):
            some = columns[start : start + _HIT_BATCH_SIZE]
            hits += self._hits(found[some], ranking.shares[:, some].T.tolist())
        return SearchResults(hits, len(found), self._query.fields)

    @cached_property
    def _passing_records(self) -> "Passing":
        return self._records.passing(self._filters, self._query.sort, self._passing())

    @cached_property
    def _found(self) -> Numbers:
        is_found = self._catalogue.mask_of(self._passing_records.documents) if self._is_of_records else self._passing()
        return np.flatnonzero(is_found)

    def _passing(self) -> Mask:
        """A stop word of a page's language need not be in that page, unless the query has nothing but such words."""
        passing = self._catalogue.everything.copy()
        for group in self._query.groups:
            if group not in self._filters:
                holds = reduce(np.logical_or, map(self._meeting, group))
                if len(group) == 1 and not group[0].is_negated and isinstance(words := group[0].subject, Words):
                    holds = holds | self._excused_from(words)
                passing &= holds
        return passing

    def _excused_from(self, words: Words) -> Mask:
        languages = {language for language in self._catalogue.languages if self._is_needless(words, language)}
        if not languages:
            return np.zeros(self._catalogue.size, np.bool_)
        return self._catalogue.documents_from(lambda site, host, language: language in languages)

    def _is_needless(self, words: Words, language: str) -> bool:
        return _is_stop_word(words, language) and not all(_is_stop_word(other, language) for other in self._sought)

    @cached_property
    def _on_its_sites(self) -> Mask:
        groups = [group for group in self._query.groups if all(isinstance(c.subject, OnSite) for c in group)]
        masks = (reduce(np.logical_or, map(self._meeting, group)) for group in groups)
        return reduce(np.logical_and, masks, self._catalogue.everything)

    def _meeting(self, condition: Condition) -> Mask:
        subject = condition.subject
        if isinstance(subject, Filter):
            return self._catalogue.mask_of(self._records.passing([[condition]], None, self._on_its_sites).documents)
        mask = self._on_site(subject) if isinstance(subject, OnSite) else self._matches[subject].documents
        return ~mask if condition.is_negated else mask

    def _on_site(self, wanted: OnSite) -> Mask:
        """A site's name in the project, or a host with its subdomains. Either may have the start of a path."""
        name, _, path = wanted.name.rpartition("://")[2].partition("/")
        names = dict(self._connection.execute(select(sites.c.id, sites.c.name)).all())
        ending = "." + name.lower().removeprefix("www.")

        def is_wanted(site: int, host: str, language: str) -> bool:
            spellings = (f".{host}", f".{host.rpartition(':')[0]}")
            return names.get(site) == name or any(spelling.endswith(ending) for spelling in spellings)

        mask = self._catalogue.documents_from(is_wanted)
        if path:
            from gleanery.page.urls import web_url  # slow to import, and seldom needed

            start = (web_url(f"http://host/{path}") or "").split("/", 3)[-1]
            rows = self._connection.execute(select(documents.c.id, documents.c.url))
            under = [id for id, url in rows if id < len(mask) and url.split("/", 3)[-1].startswith(start)]
            mask = mask & self._catalogue.mask_of(np.array(under, np.int64))
        return mask

    def _hits(self, ids: Numbers, shares: list[list[float]]) -> Iterator[Hit]:
        catalogue, listed = self._catalogue, ids.tolist()
        query = select(documents, sites.c.name).join(sites).where(documents.c.id.in_(listed))
        rows = {row.id: row for row in self._connection.execute(query)}
        records = self._records.values(self._passing_records, ids, self._query.fields) if self._is_of_records else {}
        entries = np.flatnonzero(catalogue.mask_of(ids)[catalogue.documents])
        entry_of = {(int(catalogue.documents[entry]), int(catalogue.parts[entry])): entry for entry in entries.tolist()}
        positions = {words: found.positions_in(catalogue, entries) for words, found in self._sought.items()}
        for id, its_shares in zip(listed, shares, strict=True):
            row = rows[id]
            shown = {words: at for words, at in positions.items() if not self._is_needless(words, row.language)}
            in_title, in_text = (
                [self._places(self._sought[words], at, entry_of[id, part]) for words, at in shown.items()]
                for part in (TITLE, TEXT)
            )
            title = marked(row.title, in_title)
            snippet = snippet_of(decompressed(row.text).decode(), unpacked(row.passages), in_text)
            yield Hit(
                row.url, title.text, snippet.text, sum(its_shares), row.name, title.marks, snippet.marks,
                dict(zip(SHARES, its_shares, strict=True)), records.get(id, []),
            )  # fmt: skip

    def _places(self, found: Matches, positions: Numbers, entry: int) -> Places:
        end = self._catalogue.ends[entry]
        start = end - self._catalogue.lengths[entry]
        inside = positions[positions.searchsorted(start) : positions.searchsorted(end)]
        return Places(inside - start, found.width, 1 / np.log(2 + len(found.in_any_form.entries)))


def _is_stop_word(words: Words, language: str) -> bool:
    is_bare = len(words.words) == 1 and not words.is_quoted and not words.is_prefix
    return is_bare and words.words[0] in stop_words(language)
