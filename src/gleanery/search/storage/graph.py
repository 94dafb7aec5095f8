"""What a site's links say about its pages: the words that point to each, and its PageRank."""

from collections.abc import Iterator
from itertools import groupby, islice, repeat
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, Select, bindparam, func, select, union_all, update

from gleanery.search.storage.menus import forget_unused_menus
from gleanery.search.storage.packing import Numbers, Scores, packed
from gleanery.search.storage.tables import LINK_TEXT, documents, links, menus, new_stamp, ranks
from gleanery.store.db.bulk import is_among
from gleanery.store.db.locks import advisory_lock
from gleanery.store.db.tables import urls

_DAMPING, _MAX_ROUNDS, _SETTLED = 0.85, 100, 1e-5
_MAX_TEXTS = 50
_ROW_BATCH_SIZE = 1000


class Edges(NamedTuple):
    """Links, by the numbers of the pages or menus that they stand in, and of the pages that they lead to."""

    sources: Numbers
    targets: Numbers


class _Pages:
    """A site's documents, numbered in the order of their ids. Menus are numbered from 1."""

    def __init__(self, connection: Connection, site_id: int) -> None:
        self.number_of: dict[int, int] = {}
        self.menu_numbers: dict[int | None, int] = {None: 0}
        query = select(documents.c.id, documents.c.key, documents.c.menu, documents.c.link_text)
        query = query.filter_by(site_id=site_id, dropped_at=None).order_by(documents.c.id)

        def rows() -> Iterator[tuple[int, int, int]]:
            found = connection.execute(query.execution_options(yield_per=_ROW_BATCH_SIZE))
            for number, (id, key, menu, link_text) in enumerate(found):
                self.number_of[key] = number
                yield id, self.menu_numbers.setdefault(menu, len(self.menu_numbers)), hash(link_text)

        self.ids, self.menus, self.link_text_hashes = np.fromiter(rows(), np.dtype((np.int64, 3))).T
        redirects = select(urls.c.key, urls.c.page_key).where(urls.c.site_id == site_id, urls.c.page_key != urls.c.key)
        number_of = self.number_of
        number_of |= {key: number_of[page] for key, page in connection.execute(redirects) if page in number_of}

    def edges(self, sources: Numbers, target_keys: tuple[int, ...]) -> Edges:
        """Those that lead to one of these pages."""
        targets = np.fromiter(map(self.number_of.get, target_keys, repeat(-1)), np.int32)
        return Edges(sources[targets >= 0].astype(np.int32), targets[targets >= 0])


def update_graph(connection: Connection, site_id: int) -> None:
    """Does nothing unless a page has come, changed or gone. A document whose link text changes becomes pending."""
    if connection.scalar(select(ranks.c.is_current).filter_by(site_id=site_id)) is not False:
        return
    forget_unused_menus(connection, site_id)
    pages = _Pages(connection, site_id)
    rank = page_rank(pages.menus, list(_own_edges(connection, pages)), _menu_edges(connection, site_id, pages))
    changes = _changed_link_texts(connection, site_id, pages)
    statement = update(documents).where(documents.c.id == bindparam("document"))
    while some := [
        {"document": int(pages.ids[at]), "link_text": text} for at, text in islice(changes, _ROW_BATCH_SIZE)
    ]:
        advisory_lock(connection, "index")
        connection.execute(statement.values(pending=documents.c.pending.op("|")(1 << LINK_TEXT)), some)
    hundredths = np.rint(100 * rank).astype(np.int64)
    connection.execute(
        update(ranks)
        .filter_by(site_id=site_id)
        .values(is_current=True, stamp=new_stamp(), ranks=packed((pages.ids, hundredths)))
    )


def page_rank(menu_of: Numbers, own: list[Edges], in_menus: Edges) -> Scores:
    """Scaled to a mean of 1, so that sites of any size compare. A page with no links shares its rank among all."""
    pages, all_menus = len(menu_of), int(menu_of.max(initial=0)) + 1
    ways_out = np.bincount(in_menus.sources, minlength=all_menus)[menu_of]
    for edges in own:
        np.add.at(ways_out, edges.sources, 1)
    rank: Scores = np.ones(pages)
    for _ in range(_MAX_ROUNDS if pages else 0):
        share, received = rank / np.maximum(ways_out, 1), np.zeros(pages)
        np.add.at(received, in_menus.targets, np.bincount(menu_of, share, all_menus)[in_menus.sources])
        for edges in own:
            np.add.at(received, edges.targets, share[edges.sources])
        before, rank = rank, _DAMPING * received + (1 - _DAMPING * received.mean())
        if np.abs(rank - before).mean() < _SETTLED:
            break
    return rank


def _own_edges(connection: Connection, pages: _Pages) -> Iterator[Edges]:
    for start in range(0, len(pages.ids), _ROW_BATCH_SIZE):
        some = is_among(connection, links.c.document_id, pages.ids[start : start + _ROW_BATCH_SIZE].tolist())
        if rows := connection.execute(select(links.c.document_id, links.c.target_key).where(some)).all():
            ids, keys = zip(*rows, strict=True)
            yield pages.edges(np.searchsorted(pages.ids, ids), keys)


def _menu_edges(connection: Connection, site_id: int, pages: _Pages) -> Edges:
    rows = connection.execute(select(menus.c.menu, menus.c.target_key).filter_by(site_id=site_id)).all()
    numbers = np.array([pages.menu_numbers[menu] for menu, _ in rows], np.int32)
    return pages.edges(numbers, tuple(key for _, key in rows))


def _changed_link_texts(connection: Connection, site_id: int, pages: _Pages) -> Iterator[tuple[int, str]]:
    """Each with the number of its page."""
    is_unsaid = pages.link_text_hashes != hash("")
    said = connection.execute(_said_of_pages(site_id).execution_options(yield_per=_ROW_BATCH_SIZE))
    for key, rows in groupby(said, itemgetter(0)):
        if (number := pages.number_of.get(key)) is not None:
            is_unsaid[number] = False
            text = _link_text([(int(times), text) for _, text, times in rows])
            if hash(text) != pages.link_text_hashes[number]:
                yield number, text
    yield from zip(np.flatnonzero(is_unsaid).tolist(), repeat(""))


def _said_of_pages(site_id: int) -> Select[int, str, int]:
    """A page's key, a text, and how many links to the page have it. The database sorts these on disk if it has to."""
    ours = documents.c.site_id == site_id
    users = select(documents.c.menu, func.count().label("pages")).where(ours).group_by(documents.c.menu).subquery()
    said = union_all(
        select(links.c.target_key, links.c.text, func.count().label("times"))
        .where(links.c.document_id.in_(select(documents.c.id).where(ours)))
        .group_by(links.c.target_key, links.c.text),
        select(menus.c.target_key, menus.c.text, users.c.pages)
        .join(users, users.c.menu == menus.c.menu)
        .where(menus.c.site_id == site_id),
    ).subquery()
    page = func.coalesce(urls.c.page_key, said.c.target_key)
    return (
        select(page, said.c.text, func.sum(said.c.times))
        .select_from(said.outerjoin(urls, (urls.c.site_id == site_id) & (urls.c.key == said.c.target_key)))
        .where(said.c.text != "")
        .group_by(page, said.c.text)
        .order_by(page, said.c.text)
    )


def _link_text(texts: list[tuple[int, str]]) -> str:
    """A text counts once more each time that its number doubles: a menu repeats itself on every page."""
    commonest = sorted(texts, reverse=True)[:_MAX_TEXTS]
    return "\n".join(
        text for times, text in sorted(commonest, key=lambda said: said[1]) for _ in range(times.bit_length())
    )
