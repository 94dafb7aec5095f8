"""The stored pages of a site: what is known about each, and its content, compressed."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, select, tuple_, update

from gleanery.page import Page
from gleanery.store.db.bulk import insert_into, is_among, update_rows, upsert
from gleanery.store.db.compression import compressed, decompressed, is_whole
from gleanery.store.db.tables import contents, dictionaries, pages, unchecked, versions

Kind = Literal["target", "other", "empty"]

_SMALLEST_KEY = -(2**63)
_OF_RECORDS = ("extracted_with", "fingerprint", "same_as")
_OF_A_VISIT = [column.name for column in pages.c if column.name not in _OF_RECORDS]
_LARGEST = 2**19  # bytes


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
    body: bytes


@dataclass
class StoredPage:
    facts: PageFacts
    compressed: bytes
    dictionary: bytes | None

    @cached_property
    def body(self) -> bytes:
        return decompressed(self.compressed, self.dictionary)

    def page(self) -> Page:
        return Page(self.body, self.facts.url, content_type=self.facts.content_type, fetched_at=self.facts.fetched_at)


def save_facts(connection: Connection, facts: Collection[PageFacts]) -> None:
    upsert(connection, pages, [vars(row) for row in facts])


def save_visits(connection: Connection, facts: Collection[PageFacts]) -> None:
    """The facts, but for those about the page's records."""
    upsert(connection, pages, [{name: vars(row)[name] for name in _OF_A_VISIT} for row in facts])


def save_contents(connection: Connection, rows: Collection[Content]) -> None:
    upsert(connection, contents, [row._asdict() for row in rows])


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
    """Return those of the pages that are stored and undamaged."""
    found = _pages(connection, site_id, [pages.c.key.in_(keys)]) if keys else []
    return {page.facts.key: page for page in _undamaged(found)}


def pages_after(
    connection: Connection, site_id: int, key: int | None, limit: int, kind: Kind | None, not_with: str | None = None
) -> list[StoredPage]:
    """In the order of their keys, which is as good as random.

    `not_with` leaves out those that were extracted with it, and those that wait for the check for drift.
    """
    conditions = [pages.c.kind == kind] if kind else []
    if not_with:
        conditions.append(pages.c.extracted_with.is_distinct_from(not_with))
        conditions.append(pages.c.key.not_in(select(unchecked.c.key).where(unchecked.c.site_id == site_id)))
    start = pages.c.key >= _SMALLEST_KEY if key is None else pages.c.key > key
    while found := _pages(connection, site_id, [start, *conditions], limit):
        if whole := _undamaged(found):
            return whole
        start = pages.c.key > found[-1].facts.key
    return []


def count_unextracted(connection: Connection, site_id: int, rules: str) -> int:
    query = select(func.count()).where(pages.c.site_id == site_id, pages.c.kind == "target")
    return connection.execute(query.where(pages.c.extracted_with.is_distinct_from(rules))).scalar_one()


def damaged_urls(connection: Connection, site_id: int, rules: str) -> list[str]:
    """Return the targets that these rules have not read, and whose content is damaged or missing."""
    query = select(pages.c.key, pages.c.url).where(pages.c.site_id == site_id, pages.c.kind == "target")
    unread = connection.execute(query.where(pages.c.extracted_with.is_distinct_from(rules))).all()
    return [url for key, url in unread if not pages_at(connection, site_id, [key])]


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
        select(pages, contents.c.body)
        .join(contents, (contents.c.site_id == pages.c.site_id) & (contents.c.key == pages.c.key))
        .where(pages.c.site_id == site_id, *conditions)
        .order_by(pages.c.key)
        .limit(limit)
    )
    rows = connection.execute(query).all()
    dictionary = dictionary_of(connection, site_id) if rows else None  # afterwards, so that no page is newer
    return [StoredPage(PageFacts(*facts), body, dictionary) for *facts, body in rows]


def _undamaged(found: list[StoredPage]) -> list[StoredPage]:
    """A damaged page counts as not stored, so the next harvest fetches it afresh."""
    return [page for page in found if is_whole(page.compressed, page.dictionary)]


def add_versions(connection: Connection, replaced: Iterable[StoredPage]) -> None:
    names = ("site_id", "key", "fetched_at", "content_type")
    rows = [{name: getattr(page.facts, name) for name in names} | {"body": page.compressed} for page in replaced]
    upsert(connection, versions, rows)


def prune_versions(connection: Connection, site_id: int, keep: int) -> None:
    """Leave each page its latest few."""
    ours = versions.c.site_id == site_id
    age = func.row_number().over(partition_by=versions.c.key, order_by=versions.c.fetched_at.desc()).label("age")
    aged = select(versions.c.key, versions.c.fetched_at, age).where(ours).subquery()
    surplus = select(aged.c.key, aged.c.fetched_at).where(aged.c.age > keep)
    connection.execute(delete(versions).where(ours, tuple_(versions.c.key, versions.c.fetched_at).in_(surplus)))


class ListedPage(NamedTuple):
    url: str
    title: str


def listed_pages(
    connection: Connection, site_id: int, kind: Kind | None, limit: int, words: str = ""
) -> list[ListedPage]:
    """Those with all the words in their address or title, in an order that is as good as random. No empty ones."""
    text = func.lower(pages.c.url + " " + contents.c.title)
    query = (
        select(pages.c.url, contents.c.title)
        .join(contents, (contents.c.site_id == pages.c.site_id) & (contents.c.key == pages.c.key))
        .where(pages.c.site_id == site_id, pages.c.kind == kind if kind else pages.c.kind != "empty")
        # SQLite folds the case of ASCII alone, so a word is also sought as it was typed.
        .where(
            *(
                text.contains(word.lower(), autoescape=True) | contents.c.title.contains(word, autoescape=True)
                for word in words.replace("\0", " ").split()
            )
        )
    )
    return [ListedPage(*row) for row in connection.execute(query.order_by(pages.c.key).limit(limit))]


def dictionary_of(connection: Connection, site_id: int) -> bytes | None:
    found: bytes | None = connection.scalar(select(dictionaries.c.body).where(dictionaries.c.site_id == site_id))
    return found if found and is_whole(found) else None


def offer_dictionary(connection: Connection, site_id: int, body: bytes) -> bytes | None:
    """Gives the site's dictionary, which is of this markup unless it had one already."""
    offer = insert_into(connection.dialect, dictionaries).values(site_id=site_id, body=compressed(body[:_LARGEST]))
    connection.execute(offer.on_conflict_do_nothing())
    if dictionary_of(connection, site_id) is None:  # it is damaged
        connection.execute(update(dictionaries).filter_by(site_id=site_id).values(body=compressed(body[:_LARGEST])))
    return dictionary_of(connection, site_id)
