"""What became of a run's URLs and pages, for its audit."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, func, select

from gleanery.store.db.tables import contents, pages, unchecked, urls
from gleanery.store.pages import Kind
from gleanery.store.queue import Entry
from gleanery.store.runs import Run

_IS_ITS_PAGE = and_(urls.c.site_id == pages.c.site_id, urls.c.key == pages.c.key)


class ReadPage(NamedTuple):
    entry: Entry
    content_hash: str
    title: str


def redirected(connection: Connection, run: Run) -> list[Entry]:
    """Return the URLs that led to a page at another URL."""
    query = select(urls).where(_in_run(run), urls.c.state == "done", urls.c.page_key != urls.c.key)
    return [Entry(*row) for row in connection.execute(query)]


def unread(connection: Connection, run: Run) -> list[tuple[Entry, Kind | None]]:
    """Return the URLs that failed or were refused, each with the kind of the page that is stored for it, if any.

    Links to other sites are left out.
    """
    was_wanted = (urls.c.reason != "off_site") | (urls.c.fetched_run == run.number)
    query = select(urls, pages.c.kind).outerjoin(pages, _IS_ITS_PAGE).order_by(urls.c.url)
    rows = connection.execute(query.where(_in_run(run), urls.c.state.in_(("failed", "refused")), was_wanted))
    return [(Entry(*entry), kind) for *entry, kind in rows]


def read_pages(connection: Connection, run: Run, kind: Kind) -> Iterator[ReadPage]:
    """Yield the pages of that kind that the run has read, the nearest to the start first."""
    query = select(urls, pages.c.content_hash, contents.c.title).join(pages, _IS_ITS_PAGE)
    query = query.join(contents, (contents.c.site_id == pages.c.site_id) & (contents.c.key == pages.c.key))
    query = query.where(_is_read(run), pages.c.kind == kind).order_by(urls.c.depth, urls.c.url)
    return (ReadPage(Entry(*entry), digest, title) for *entry, digest, title in connection.execute(query))


def count_read_targets(connection: Connection, run: Run) -> tuple[int, int]:
    """Count the targets that the run has read, and those of them that a sitemap lists."""
    query = select(func.count(), func.count(urls.c.sitemap_date)).select_from(urls).join(pages, _IS_ITS_PAGE)
    read, in_sitemaps = connection.execute(query.where(_is_read(run), pages.c.kind == "target")).one()
    return read, in_sitemaps


def has_reached_a_target(connection: Connection, run: Run) -> bool:
    """Whether the run has read a target that the site itself led it to."""
    is_listed = (urls.c.depth == 0) | urls.c.found_on.is_not(None) | urls.c.sitemap_date.is_not(None)
    query = select(urls.c.key).join(pages, _IS_ITS_PAGE).where(_is_read(run), pages.c.kind == "target", is_listed)
    return connection.scalar(query.limit(1)) is not None


def targets_without_records(connection: Connection, run: Run) -> list[str]:
    """For a site with one record on a page, return the targets that the run has read and that have never given one.

    Those that still wait for the check for drift are left out.
    """
    waiting = select(unchecked.c.key).where(unchecked.c.site_id == run.site_id, unchecked.c.doubts.is_(None))
    return _read_targets(connection, run, pages.c.fingerprint.is_(None) & pages.c.key.not_in(waiting))


def held_urls(connection: Connection, run: Run, reason: str = "") -> list[str]:
    """Return the targets that the run has read and the check for drift holds back, if given only for that reason."""
    is_held = (unchecked.c.site_id == run.site_id, unchecked.c.doubts.contains(reason, autoescape=True))
    return _read_targets(connection, run, pages.c.key.in_(select(unchecked.c.key).where(*is_held)))


def _read_targets(connection: Connection, run: Run, condition: ColumnElement[bool]) -> list[str]:
    query = select(pages.c.url).join(urls, _IS_ITS_PAGE).where(_is_read(run), pages.c.kind == "target", condition)
    return list(connection.scalars(query.order_by(pages.c.url)))


def _in_run(run: Run) -> ColumnElement[bool]:
    return and_(urls.c.site_id == run.site_id, urls.c.run == run.number)


def _is_read(run: Run) -> ColumnElement[bool]:
    return and_(_in_run(run), urls.c.state == "done", urls.c.page_key == urls.c.key)
