"""Which pages the index holds, and what it keeps of each."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, bindparam, delete, or_, select, update

from gleanery.page.links import Link
from gleanery.search.analysis import VERSION
from gleanery.search.storage.menus import Menu, save_menu, texts_by_key
from gleanery.search.storage.segments import tidy
from gleanery.search.storage.tables import PARTS, blocks, documents, links, menus, ranks, segments
from gleanery.store.db.bulk import insert_named, insert_rows, is_among, upsert
from gleanery.store.db.compression import compressed
from gleanery.store.db.locks import advisory_lock
from gleanery.store.db.tables import pages, urls
from gleanery.store.revisits import GONE

_ALL_PARTS = sum(1 << part for part in PARTS)


class Document(NamedTuple):
    key: int
    url: str
    content_hash: str
    language: str
    title: str
    text: str
    links: Collection[Link]


def save_documents(connection: Connection, site_id: int, given: Collection[Document]) -> bool:
    """True if a text that segments refer to has changed. Then they must be put right in this transaction."""
    if not given:
        return False
    these = and_(documents.c.site_id == site_id, is_among(connection, documents.c.key, [page.key for page in given]))
    known = {row.key: row for row in connection.execute(select(documents).where(these))}
    if known:
        advisory_lock(connection, "index")
    menu = save_menu(connection, site_id, [page.links for page in given])
    added, changed, own_links = [], [], {}
    for page in given:
        its_menu, own_links[page.key] = _divided(page, menu)
        text = compressed(page.text.encode(errors="replace"))
        indexed = {"language": page.language, "title": page.title, "text": text, "version": VERSION, "dropped_at": None}
        row = indexed | {"url": page.url, "content_hash": page.content_hash, "menu": its_menu, "pending": _ALL_PARTS}
        if (before := known.get(page.key)) is None:
            added.append(row | {"site_id": site_id, "key": page.key, "link_text": ""})
        else:
            # Many a page changes only in its markup.
            is_same = indexed.items() <= before._asdict().items()
            changed.append(row | {"document": before.id, "pending": before.pending if is_same else _ALL_PARTS})
    insert_named(connection, documents, added)
    if changed:
        connection.execute(update(documents).where(documents.c.id == bindparam("document")), changed)
    ids = dict(connection.execute(select(documents.c.key, documents.c.id).where(these)).all())
    _forget_links(connection, site_id, [row.id for row in known.values()])
    rows = [(ids[page.key], *link) for page in given for link in own_links[page.key]]
    insert_rows(connection, links, links.c.keys(), rows)
    return any(row["pending"] for row in changed)


def unread_pages(connection: Connection, site_id: int) -> list[int]:
    """The keys of the stored pages that belong in the index, and are not in it as they now are."""
    is_out_of_date = or_(documents.c.content_hash != pages.c.content_hash, documents.c.version != VERSION)
    is_due = or_(
        documents.c.id.is_(None),
        documents.c.dropped_at < pages.c.seen_at,
        documents.c.dropped_at.is_(None) & is_out_of_date,
    )
    query = select(pages.c.key).outerjoin(documents, _is_its_page()).where(pages.c.site_id == site_id)
    return list(connection.scalars(query.where(is_due, ~_is_gone()).order_by(pages.c.key)))


def drop_gone(connection: Connection, site_id: int) -> bool:
    """True as for `save_documents`. A page that merely failed, or was not asked for, stays."""
    query = select(documents.c.id).outerjoin(pages, _is_its_page()).where(documents.c.site_id == site_id)
    gone = connection.scalars(query.where(documents.c.dropped_at.is_(None), pages.c.key.is_(None) | _is_gone())).all()
    if gone:
        _drop(connection, site_id, gone)
    return bool(gone)


def _drop(connection: Connection, site_id: int, ids: Collection[int]) -> None:
    advisory_lock(connection, "index")
    dropped = {"dropped_at": datetime.now(UTC), "pending": _ALL_PARTS, "menu": None, "text": b"", "link_text": ""}
    connection.execute(update(documents).where(is_among(connection, documents.c.id, ids)).values(dropped))
    _forget_links(connection, site_id, ids)


def clear_site(connection: Connection, site_id: int) -> None:
    """As `clear_index`, for one site's pages."""
    ids = connection.scalars(select(documents.c.id).filter_by(site_id=site_id, dropped_at=None)).all()
    _drop(connection, site_id, ids)
    tidy(connection)  # while the documents are there to say which entries are to be struck out
    connection.execute(delete(documents).where(is_among(connection, documents.c.id, ids)))
    for table in (menus, ranks):
        connection.execute(delete(table).filter_by(site_id=site_id))


def clear_index(connection: Connection) -> None:
    """Every page is then unread. Only the knowledge of which pages are gone is kept."""
    for table in (blocks, segments, links, menus, ranks):
        connection.execute(delete(table))
    connection.execute(delete(documents).where(documents.c.dropped_at.is_(None)))


def gone_page_keys(connection: Connection, site_id: int) -> set[int]:
    """Return the keys of the stored pages that the site no longer shows."""
    return set(connection.scalars(select(pages.c.key).where(pages.c.site_id == site_id, _is_gone())))


def _is_its_page() -> ColumnElement[bool]:
    return and_(documents.c.site_id == pages.c.site_id, documents.c.key == pages.c.key)


def _is_gone() -> ColumnElement[bool]:
    """It holds nothing, the site says that it is no more, or its address now leads to another page."""
    its_address = select(urls.c.key).where(urls.c.site_id == pages.c.site_id, urls.c.key == pages.c.key)
    is_gone = or_(urls.c.reason.in_(GONE), urls.c.page_key != urls.c.key)
    return or_(pages.c.kind == "empty", its_address.where(is_gone).exists())


def _divided(page: Document, menu: Menu | None) -> tuple[int | None, list[tuple[int, str]]]:
    """Its menu and its own links. A link to itself doesn't count, so a page that the menu leads to can't use that."""
    own, its_menu = page.links, None
    if menu and page.key not in menu.texts:
        beyond = [link for link in page.links if link not in menu.links]
        if len(page.links) - len(beyond) == len(menu.links):
            own, its_menu = beyond, menu.id
    texts = texts_by_key(own)
    texts.pop(page.key, None)
    return its_menu, sorted(texts.items())


def _forget_links(connection: Connection, site_id: int, ids: Collection[int]) -> None:
    if ids:
        connection.execute(delete(links).where(is_among(connection, links.c.document_id, ids)))
    upsert(connection, ranks, [{"site_id": site_id, "is_current": False}])
