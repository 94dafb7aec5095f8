"""What a site's links say about its pages: the words that point to each, and its PageRank."""

from collections import Counter, defaultdict
from itertools import repeat

import numpy as np
from sqlalchemy import Connection, bindparam, select, update

from gleanery.search.packing import Numbers, Scores, joined, packed
from gleanery.search.tables import LINK_TEXT, documents, links, new_stamp, ranks
from gleanery.store.records.bulk import is_among
from gleanery.store.tables import urls

_DAMPING, _MOST_ROUNDS, _SETTLED = 0.85, 100, 1e-5
_MOST_TEXTS = 50
_PAGES_AT_ONCE = 500


def update_graph(connection: Connection, site_id: int) -> None:
    """Does nothing unless a page has come, changed or gone. A document whose link text changes becomes pending."""
    if connection.scalar(select(ranks.c.is_current).filter_by(site_id=site_id)) is not False:
        return
    query = select(documents.c.id, documents.c.key, documents.c.link_text).filter_by(site_id=site_id, dropped_at=None)
    pages = connection.execute(query.order_by(documents.c.id)).all()
    ids = np.array([page.id for page in pages], np.int64)
    number_of = {page.key: number for number, page in enumerate(pages)}
    redirects = select(urls.c.key, urls.c.page_key).where(urls.c.site_id == site_id, urls.c.page_key != urls.c.key)
    number_of |= {key: number_of[page] for key, page in connection.execute(redirects) if page in number_of}
    sources, targets, texts = _read_links(connection, ids, number_of)
    changes = [
        {"document": page.id, "link_text": text}
        for number, page in enumerate(pages)
        if (text := _link_text(texts[number])) != page.link_text
    ]
    if changes:
        statement = update(documents).where(documents.c.id == bindparam("document"))
        connection.execute(statement.values(pending=documents.c.pending.op("|")(1 << LINK_TEXT)), changes)
    hundredths = np.rint(100 * page_rank(len(ids), sources, targets)).astype(np.int64)
    connection.execute(
        update(ranks)
        .filter_by(site_id=site_id)
        .values(is_current=True, stamp=new_stamp(), ranks=packed((ids, hundredths)))
    )


def page_rank(pages: int, sources: Numbers, targets: Numbers) -> Scores:
    """Scaled to a mean of 1, so that sites of any size compare. A page with no links shares its rank among all."""
    ways_out = np.maximum(np.bincount(sources, minlength=pages), 1)
    rank: Scores = np.ones(pages)
    for _ in range(_MOST_ROUNDS if pages else 0):
        passed_on = _DAMPING * np.bincount(targets, (rank / ways_out)[sources], pages)
        before, rank = rank, passed_on + (1 - passed_on.mean())
        if np.abs(rank - before).mean() < _SETTLED:
            break
    return rank


def _read_links(
    connection: Connection, ids: Numbers, number_of: dict[int, int]
) -> tuple[Numbers, Numbers, dict[int, list[tuple[int, str]]]]:
    """The links between the pages, by the pages' numbers, and for each page how often each text points to it."""
    sources, targets, said = [], [], Counter[tuple[int, str]]()
    for start in range(0, len(ids), _PAGES_AT_ONCE):
        some = is_among(connection, links.c.document_id, ids[start : start + _PAGES_AT_ONCE].tolist())
        if rows := connection.execute(select(links).where(some)).all():
            from_ids, keys, texts = zip(*rows, strict=True)
            numbers = list(map(number_of.get, keys, repeat(-1)))
            said.update(zip(numbers, texts, strict=True))
            is_stored = np.array(numbers) >= 0
            sources.append(np.searchsorted(ids, from_ids)[is_stored])
            targets.append(np.array(numbers)[is_stored])
    by_page = defaultdict(list)
    for (number, text), times in said.items():
        if text:
            by_page[number].append((times, text))
    return joined(sources), joined(targets), by_page


def _link_text(texts: list[tuple[int, str]]) -> str:
    """A text counts once more each time that its number doubles: a menu repeats itself on every page."""
    commonest = sorted(texts, reverse=True)[:_MOST_TEXTS]
    return "\n".join(
        text for times, text in sorted(commonest, key=lambda said: said[1]) for _ in range(times.bit_length())
    )
