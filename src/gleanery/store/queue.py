"""The queue: every address that a run has met, and what became of it. It lives in the database."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Dialect, and_, case, false, func, literal, or_, select, update

from gleanery.store.db.bulk import conflict_clause, insert_into, insert_named, is_among, upsert
from gleanery.store.db.tables import IS_WAITING, pages, urls
from gleanery.store.keys import key_of
from gleanery.store.runs import Run

State = Literal["waiting", "done", "dropped", "refused", "failed"]
"""`dropped` is a judgement that may be revised; `refused` is a rule, such as robots.txt or the site's bounds."""

DEMANDED, SURVEYED = 101, 102
"""The priorities of a followed link and of a surveyed or stored page, which are fetched whatever the guide thinks."""


@dataclass
class Entry:
    """A row of the table `urls`."""

    site_id: int
    key: int
    url: str
    run: int
    state: State = "waiting"
    reason: str | None = None
    detail: str | None = None
    priority: int = 0
    position: int = 0
    depth: int = 0
    found_on: int | None = None
    sitemap_date: str | None = None
    fetched_run: int | None = None
    page_key: int | None = None

    @property
    def is_unlisted(self) -> bool:
        """No page and no sitemap of its run has named it: it was asked for because it is stored."""
        return self.depth > 0 and self.found_on is None and self.sitemap_date is None

    def fail(self, reason: str, detail: str) -> None:
        self.state, self.reason, self.detail = "failed", reason, detail


class FailedUrl(NamedTuple):
    url: str
    reason: str
    detail: str
    found_on: str | None


def storable(said: str) -> str:
    """What a server said, without the zero bytes and the stray surrogates that databases refuse."""
    return said.replace("\0", "").encode(errors="replace").decode()


def offer(connection: Connection, entries: Collection[Entry], *, depth_matters: bool = False) -> None:
    """Add addresses. Of one that this run has met, only a better claim counts: a higher priority, or less depth.

    If depth matters, a finished page that turns out to be nearer waits again, since its links may now be in reach.
    """
    insert_named(connection, urls, [vars(entry) for entry in entries], _offering(connection.dialect, depth_matters))


@lru_cache(maxsize=8)
def _offering(dialect: Dialect, depth_matters: bool) -> str:
    insert = insert_into(dialect, urls)
    new, old = insert.excluded, urls.c
    is_stale = old.run < new.run
    is_better = and_(
        new.state == "waiting",
        or_(
            old.state == "dropped",
            and_(old.state == "refused", old.fetched_run.is_distinct_from(new.run)),
            and_(old.state == "waiting", or_(new.priority > old.priority, new.depth < old.depth)),
            and_(old.state == "done", new.depth < old.depth) if depth_matters else false(),
        ),
    )
    was_waiting = and_(~is_stale, old.state == "waiting")
    changes = {
        **{name: new[name] for name in ("run", "state", "reason", "detail", "found_on")},
        "priority": case((was_waiting & (old.priority > new.priority), old.priority), else_=new.priority),
        "position": case((was_waiting & (old.priority >= new.priority), old.position), else_=new.position),
        "depth": case((was_waiting & (old.depth < new.depth), old.depth), else_=new.depth),
        "sitemap_date": case((is_stale, new.sitemap_date), else_=old.sitemap_date),
    }
    statement = insert.on_conflict_do_update(index_elements=urls.primary_key, set_=changes, where=is_stale | is_better)
    return conflict_clause(dialect, statement)


def demand(connection: Connection, run: Run, addresses: Iterable[str]) -> None:
    entries = {
        key_of(url): Entry(run.site_id, key_of(url), url, run.number, priority=DEMANDED, depth=1) for url in addresses
    }
    offer(connection, entries.values())


def save_entries(connection: Connection, entries: Collection[Entry]) -> None:
    upsert(connection, urls, [vars(entry) for entry in entries])


def best_waiting(connection: Connection, run: Run, limit: int, but: Collection[int] = ()) -> list[Entry]:
    query = select(urls).where(urls.c.site_id == run.site_id, IS_WAITING, ~is_among(connection, urls.c.key, but))
    query = query.order_by(urls.c.priority.desc(), urls.c.position).limit(limit)
    return [Entry(*row) for row in connection.execute(query)]


def entries_at(connection: Connection, run: Run, keys: Collection[int]) -> dict[int, Entry]:
    query = select(urls).where(urls.c.site_id == run.site_id, urls.c.key.in_(keys))
    return {row.key: Entry(*row) for row in connection.execute(query)}


def accounted_for(connection: Connection, run: Run, keys: Collection[int]) -> dict[int, int]:
    """Of these addresses, those that this run has queued or asked for, each with its depth."""
    query = select(urls.c.key, urls.c.depth).where(_in_run(run), is_among(connection, urls.c.key, keys))
    return dict(connection.execute(query.where(urls.c.state.not_in(("dropped", "refused")))).all())


def page_keys(connection: Connection, site_id: int, keys: Collection[int]) -> dict[int, int]:
    """For each of these addresses that has ever given a page, that page."""
    query = select(urls.c.key, urls.c.page_key).where(urls.c.site_id == site_id, urls.c.key.in_(keys))
    return {key: page_key for key, page_key in connection.execute(query) if page_key}


def undecided(connection: Connection, run: Run, after: int | None, limit: int) -> list[Entry]:
    """The waiting and the dropped, in the order of their keys."""
    return _after(connection, run, after, limit, urls.c.run == run.number, urls.c.state.in_(("waiting", "dropped")))


def unmet_pages(connection: Connection, run: Run, kind: str, after: int | None, limit: int) -> list[Entry]:
    """Stored pages of that kind that this run has found no link to or has dropped, but for those that are gone."""
    is_stored = select(pages.c.key).where(
        pages.c.site_id == urls.c.site_id, pages.c.key == urls.c.key, pages.c.kind == kind
    )
    # A page that is still a target has not given up its records, so its vanishing is yet to be confirmed.
    is_gone = false() if kind == "target" else func.coalesce(urls.c.reason, "").in_(("not_found", "gone"))
    is_unmet = (urls.c.run < run.number) | (urls.c.state == "dropped")
    return _after(connection, run, after, limit, is_unmet, ~is_gone, is_stored.exists())


def done_with_kind(connection: Connection, run: Run, kind: str) -> list[Entry]:
    """The addresses at which this run has found new content of that kind."""
    query = select(urls).join(pages, (pages.c.site_id == urls.c.site_id) & (pages.c.key == urls.c.key))
    is_fresh = (pages.c.kind == kind, pages.c.fetched_at >= run.started_at)
    return [Entry(*row) for row in connection.execute(query.where(_in_run(run), urls.c.state == "done", *is_fresh))]


def from_sitemaps(connection: Connection, run: Run, limit: int) -> list[str]:
    """A fair sample, and the same one each time."""
    listed = _after(connection, run, None, limit, urls.c.run == run.number, urls.c.sitemap_date.is_not(None))
    return [entry.url for entry in listed]


def reopen(connection: Connection, run: Run, state: State, *reasons: str) -> int:
    """Put this run's addresses in that state, if given only those with these reasons, back in the queue."""
    chosen = and_(_in_run(run), urls.c.state == state, urls.c.reason.in_(reasons) if reasons else literal(True))
    waiting = {"state": "waiting", "reason": None, "detail": None, "fetched_run": None}
    return connection.execute(update(urls).where(chosen).values(waiting)).rowcount


def drop_waiting(connection: Connection, site_id: int) -> None:
    connection.execute(update(urls).where(urls.c.site_id == site_id, IS_WAITING).values(state="dropped"))


def last_position(connection: Connection, run: Run) -> int:
    query = select(func.max(urls.c.position)).where(urls.c.site_id == run.site_id, IS_WAITING)
    return connection.execute(query).scalar() or 0


def count_waiting(connection: Connection, run: Run) -> int:
    query = select(func.count()).select_from(urls).where(urls.c.site_id == run.site_id, IS_WAITING)
    return connection.execute(query).scalar_one()


def count_outcomes(connection: Connection, run: Run, *states: State) -> dict[str, int]:
    """How many of this run's addresses in these states have each reason, the most common first."""
    query = select(urls.c.reason, func.count()).where(
        _in_run(run), urls.c.state.in_(states), urls.c.reason.is_not(None)
    )
    rows = connection.execute(query.group_by(urls.c.reason).order_by(func.count().desc(), urls.c.reason))
    return dict(rows.all())


def failed_urls(connection: Connection, run: Run) -> Iterable[FailedUrl]:
    query = (
        select(urls.c.url, urls.c.reason, urls.c.detail, pages.c.url)
        .outerjoin(pages, (pages.c.site_id == urls.c.site_id) & (pages.c.key == urls.c.found_on))
        .where(_in_run(run), urls.c.state == "failed")
        .order_by(urls.c.reason, urls.c.url)
    )
    return (FailedUrl(*row) for row in connection.execute(query))


def _in_run(run: Run) -> ColumnElement[bool]:
    return and_(urls.c.site_id == run.site_id, urls.c.run == run.number)


def _after(connection: Connection, run: Run, key: int | None, limit: int, *where: ColumnElement[bool]) -> list[Entry]:
    query = select(urls).where(urls.c.site_id == run.site_id, *where).order_by(urls.c.key).limit(limit)
    return [Entry(*row) for row in connection.execute(query if key is None else query.where(urls.c.key > key))]
