"""Which stored target pages the site no longer has, and which it has as before."""

from sqlalchemy import ColumnElement, Connection, Select, and_, func, or_, select

from gleanery.store.db.tables import contents, pages, unchecked, urls
from gleanery.store.runs import Run

GONE = ("not_found", "gone", "withdrawn")
"""The reasons for a failure by which a site says that a page is no more."""

_IS_ITS_ADDRESS = and_(urls.c.site_id == pages.c.site_id, urls.c.key == pages.c.key)
_HAS_VANISHED = or_(urls.c.reason.in_(GONE), (urls.c.state == "done") & (urls.c.page_key != urls.c.key))


def vanished_keys(connection: Connection, run: Run) -> list[int]:
    """Return the targets that this run has found to be no more, or to have moved."""
    return list(connection.scalars(_targets(run.site_id, _HAS_VANISHED & (urls.c.run == run.number))))


def unmet_keys(connection: Connection, run: Run) -> list[int]:
    """Return the targets that the run found no link to."""
    return list(connection.scalars(_targets(run.site_id, urls.c.run < run.number)))


def steady_keys(connection: Connection, site_id: int, limit: int) -> list[int]:
    """A fair sample of the targets that wait for no check."""
    query = select(pages.c.key).where(pages.c.site_id == site_id, pages.c.kind == "target")
    query = query.where(pages.c.key.not_in(select(unchecked.c.key).where(unchecked.c.site_id == site_id)))
    return list(connection.scalars(query.order_by(pages.c.key).limit(limit)))


def count_new_targets(connection: Connection, run: Run) -> int:
    query = _targets(run.site_id, pages.c.fetched_at >= run.started_at).subquery()
    return connection.execute(select(func.count()).select_from(query)).scalar_one()


def predecessors(connection: Connection, site_id: int, keys: list[int]) -> dict[int, int]:
    """For those of these new pages that have one, the vanished page that redirects to it or alone had its title."""
    redirected = _targets(site_id, urls.c.page_key.in_(keys) & _HAS_VANISHED).add_columns(urls.c.page_key)
    found = {new: old for old, new in connection.execute(redirected)}
    ours = contents.c.site_id == site_id
    titles = dict(
        connection.execute(select(contents.c.key, contents.c.title).where(ours, contents.c.key.in_(keys))).all()
    )
    query = select(contents.c.title, func.min(contents.c.key)).group_by(contents.c.title).having(func.count() == 1)
    among = (contents.c.key.in_(_targets(site_id, _HAS_VANISHED)), contents.c.title.in_(set(titles.values())))
    by_title = dict(connection.execute(query.where(ours, *among)).all())
    return {key: by_title[title] for key, title in titles.items() if by_title.get(title, key) != key} | found


def _targets(site_id: int, condition: ColumnElement[bool]) -> Select[int]:
    query = select(pages.c.key).join(urls, _IS_ITS_ADDRESS)
    return query.where(pages.c.site_id == site_id, pages.c.kind == "target", condition)
