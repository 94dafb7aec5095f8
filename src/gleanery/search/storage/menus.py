"""The links that many pages share. Storing them once saves most of the link graph's rows."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from gleanery.page.links import Link
from gleanery.search.storage.tables import documents, menus
from gleanery.store.db.bulk import insert_rows
from gleanery.store.keys import key_of, number_of

_PAGES_TO_COMPARE = 40
_SHARE = 0.9
_MIN_LINKS = 2


class Menu(NamedTuple):
    id: int
    links: frozenset[Link]
    texts: dict[int, str]
    """By the key of the address."""


def texts_by_key(links: Iterable[Link]) -> dict[int, str]:
    return {key_of(link.url): link.text for link in links}


def save_menu(connection: Connection, site_id: int, pages: Sequence[Collection[Link]]) -> Menu | None:
    """The links that nearly all of these pages have."""
    some = list(islice(pages, 0, None, 1 + len(pages) // _PAGES_TO_COMPARE))
    counts = Counter(chain.from_iterable(some))
    shared = sorted(link for link, count in counts.items() if count >= max(2, _SHARE * len(some)))
    if len(shared) < _MIN_LINKS:
        return None
    texts = texts_by_key(shared)
    menu = Menu(number_of(repr(texts)), frozenset(shared), texts)
    if connection.scalar(select(menus.c.menu).filter_by(site_id=site_id, menu=menu.id).limit(1)) is None:
        insert_rows(connection, menus, menus.c.keys(), [(site_id, menu.id, *link) for link in texts.items()])
    return menu


def forget_unused_menus(connection: Connection, site_id: int) -> None:
    used = select(documents.c.menu).where(documents.c.site_id == site_id, documents.c.menu.is_not(None)).distinct()
    connection.execute(delete(menus).where(menus.c.site_id == site_id, menus.c.menu.not_in(used)))
