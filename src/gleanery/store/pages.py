"""The stored pages of a site: what is known about each, and its content, compressed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, func, select, update

from gleanery.page import Page
from gleanery.store.compression import decompressed
from gleanery.store.dictionaries import dictionary_of
from gleanery.store.records.bulk import is_among, update_rows
from gleanery.store.tables import contents, pages, unchecked
from gleanery.store.upsert import upsert

Kind = Literal["target", "other", "empty"]

_SMALLEST_KEY = -(2**63)
_OF_RECORDS = ("extracted_with", "fingerprint", "same_as")
_OF_A_VISIT = [column.name for column in pages.c if column.name not in _OF_RECORDS]


@dataclass
class PageFacts:
    """A row of the table `pages`."""

    site_id: int
    key: int
    url: str
    kind: Kind
    content_hash: str
    content_type: str | None
    etag: str | None
    last_modified: str | None
    sitemap_date: str | None
    nofollow: bool
    rendered: bool
    fetched_at: datetime
    seen_at: datetime
    extracted_with: str | None = None
    fingerprint: str | None = None
    same_as: int | None = None


class Content(NamedTuple):
    site_id: int
    key: int
    title: str
    main_text: str | None
    body: bytes


@dataclass
class StoredPage:
    facts: PageFacts
    compressed: bytes
    dictionary: bytes | None
    has_main_text: bool = False

    @cached_property
    def body(self) -> bytes:
        return decompressed(self.compressed, self.dictionary)

    def page(self) -> Page:
        return Page(self.body, self.facts.url, content_type=self.facts.content_type)


def save_facts(connection: Connection, facts: Collection[PageFacts]) -> None:
    upsert(connection, pages, [vars(row) for row in facts])


def save_visits(connection: Connection, facts: Collection[PageFacts]) -> None:
    """The facts, but for those about the page's records."""
    upsert(connection, pages, [{name: vars(row)[name] for name in _OF_A_VISIT} for row in facts])


def save_contents(connection: Connection, rows: Collection[Content]) -> None:
    upsert(connection, contents, [row._asdict() for row in rows])


def save_main_texts(connection: Connection, site_id: int, texts: dict[int, str]) -> None:
    if texts:
        statement = update(contents).where(contents.c.site_id == site_id, contents.c.key == bindparam("page"))
        connection.execute(statement, [{"page": key, "main_text": text} for key, text in texts.items()])


def forget_main_texts(connection: Connection, site_id: int) -> None:
    connection.execute(update(contents).where(contents.c.site_id == site_id).values(main_text=None))


def save_extractions(connection: Connection, facts: Collection[PageFacts]) -> None:
    """Only the facts about the pages' records."""
    rows = [(row.extracted_with, row.fingerprint, row.same_as, row.site_id, row.key) for row in facts]
    update_rows(connection, pages, _OF_RECORDS, rows)


def facts_at(connection: Connection, site_id: int, keys: Collection[int]) -> dict[int, PageFacts]:
    return {facts.key: facts for facts in _facts(connection, site_id, pages.c.key.in_(keys))} if keys else {}


def facts_with(connection: Connection, site_id: int, fingerprints: Collection[str]) -> list[PageFacts]:
    """The pages whose records have one of these fingerprints, if another page's has it too."""
    if not fingerprints:
        return []
    query = select(pages.c.fingerprint).where(is_among(connection, pages.c.fingerprint, fingerprints))
    query = query.where(pages.c.site_id == site_id).group_by(pages.c.fingerprint).having(func.count() > 1)
    shared = connection.scalars(query).all()
    return _facts(connection, site_id, pages.c.fingerprint.in_(shared)) if shared else []


def pages_at(connection: Connection, site_id: int, keys: Collection[int]) -> dict[int, StoredPage]:
    return {page.facts.key: page for page in _pages(connection, site_id, [pages.c.key.in_(keys)])} if keys else {}


def pages_after(
    connection: Connection, site_id: int, key: int | None, limit: int, kind: Kind | None, not_with: str | None = None
) -> list[StoredPage]:
    """In the order of their keys, which is as good as random.

    `not_with` leaves out those that were extracted with it, and those that wait for the check for drift.
    """
    conditions = [pages.c.key >= _SMALLEST_KEY if key is None else pages.c.key > key]
    if kind:
        conditions.append(pages.c.kind == kind)
    if not_with:
        conditions.append(pages.c.extracted_with.is_distinct_from(not_with))
        conditions.append(pages.c.key.not_in(select(unchecked.c.key).where(unchecked.c.site_id == site_id)))
    return _pages(connection, site_id, conditions, limit)


def count_unextracted(connection: Connection, site_id: int, rules: str) -> int:
    query = select(func.count()).where(pages.c.site_id == site_id, pages.c.kind == "target")
    return connection.execute(query.where(pages.c.extracted_with.is_distinct_from(rules))).scalar_one()


def count_pages(connection: Connection, site_id: int) -> dict[Kind, int]:
    query = select(pages.c.kind, func.count()).where(pages.c.site_id == site_id).group_by(pages.c.kind)
    return dict(connection.execute(query).all())


def mark_unextracted(connection: Connection, site_id: int) -> None:
    connection.execute(update(pages).where(pages.c.site_id == site_id).values(extracted_with=None))


def mark_extracted(connection: Connection, site_id: int, former_rules: str, rules: str) -> None:
    """The pages that the former rules read need not be read again."""
    read = (pages.c.site_id == site_id, pages.c.extracted_with == former_rules)
    connection.execute(update(pages).where(*read).values(extracted_with=rules))


def mark_copies_unextracted(connection: Connection, site_id: int, fingerprints: Collection[str]) -> None:
    """The pages with these fingerprints that count as copies of another."""
    if fingerprints:
        copies = (pages.c.site_id == site_id, pages.c.fingerprint.in_(fingerprints), pages.c.same_as.is_not(None))
        connection.execute(update(pages).where(*copies).values(extracted_with=None, same_as=None))


def _facts(connection: Connection, site_id: int, condition: ColumnElement[bool]) -> list[PageFacts]:
    return [PageFacts(*row) for row in connection.execute(select(pages).where(pages.c.site_id == site_id, condition))]


def _pages(
    connection: Connection, site_id: int, conditions: Sequence[ColumnElement[bool]], limit: int | None = None
) -> list[StoredPage]:
    query = (
        select(pages, contents.c.body, contents.c.main_text.is_not(None))
        .join(contents, (contents.c.site_id == pages.c.site_id) & (contents.c.key == pages.c.key))
        .where(pages.c.site_id == site_id, *conditions)
        .order_by(pages.c.key)
        .limit(limit)
    )
    rows = connection.execute(query).all()
    dictionary = dictionary_of(connection, site_id) if rows else None  # afterwards, so that no page is newer
    return [StoredPage(PageFacts(*facts), body, dictionary, has_text) for *facts, body, has_text in rows]
