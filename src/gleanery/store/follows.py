"""The links in records whose pages fill other fields, and whether each page's values have been taken."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select, update

from gleanery.store.db.bulk import insert_into
from gleanery.store.db.tables import follows, pages, urls, versions
from gleanery.store.keys import key_of, number_of


class Follow(NamedTuple):
    """`path` names the followed field, as in `cast.url`."""

    path: str
    url: str


class FollowedPage(NamedTuple):
    url: str
    page_key: int
    extracted_with: str | None

    def was_read_by(self, rules: str) -> bool | None:
        """None if it has not been read."""
        return self.extracted_with.startswith(rules) if self.extracted_with else None


def add_follows(connection: Connection, site_id: int, links: Collection[Follow]) -> None:
    if links:
        rows = [
            {"site_id": site_id, "path": path, "spelling": number_of(url), "url": url, "url_key": key_of(url)}
            for path, url in links
        ]
        connection.execute(insert_into(connection.dialect, follows).on_conflict_do_nothing(), rows)


def unfetched_follows(connection: Connection, site_id: int, paths: Collection[str], run: int, limit: int) -> list[str]:
    """The links that this run has neither queued nor settled."""
    is_met = select(urls.c.key).where(
        urls.c.site_id == site_id, urls.c.key == follows.c.url_key, urls.c.run == run, urls.c.state != "dropped"
    )
    is_met = is_met.where((urls.c.state != "refused") | (urls.c.fetched_run == run))
    query = select(follows.c.url, follows.c.url_key)
    query = query.where(follows.c.site_id == site_id, follows.c.path.in_(paths), ~is_met.exists())
    rows = connection.execute(query.order_by(follows.c.path, follows.c.spelling).limit(limit))
    # A row that 0.1.0 wrote is keyed without its `#/` route.
    return [url if key == key_of(url) else url.partition("#")[0] for url, key in rows]


def count_unfetched(connection: Connection, site_id: int, paths: Collection[str]) -> int:
    """How many addresses of those paths have never given a page."""
    has_page = select(urls.c.key).where(
        urls.c.site_id == site_id, urls.c.key == follows.c.url_key, urls.c.page_key.is_not(None)
    )
    query = select(func.count(follows.c.url_key.distinct())).where(follows.c.site_id == site_id)
    return connection.scalar(query.where(follows.c.path.in_(paths), ~has_page.exists())) or 0


def followed_pages(
    connection: Connection,
    site_id: int,
    path: str,
    limit: int,
    not_with: str | None = None,
    after: str | None = None,
    read_with: str | None = None,
) -> list[FollowedPage]:
    """The links whose pages are stored, but for those already extracted, as they are now, with the rules `not_with`.

    With `read_with`, only those that were extracted, as they are now, with these rules.
    """
    query = (
        select(follows.c.url, pages.c.key, follows.c.extracted_with)
        .join(urls, (urls.c.site_id == follows.c.site_id) & (urls.c.key == follows.c.url_key))
        .join(pages, (pages.c.site_id == urls.c.site_id) & (pages.c.key == urls.c.page_key))
        .where(follows.c.site_id == site_id, follows.c.path == path, pages.c.kind != "empty")
    )
    if not_with:
        query = query.where(follows.c.extracted_with.is_distinct_from(not_with + pages.c.content_hash))
    if read_with:
        query = query.where(follows.c.extracted_with == read_with + pages.c.content_hash)
    if after:
        query = query.where(follows.c.spelling > number_of(after))
    return [FollowedPage(*row) for row in connection.execute(query.order_by(follows.c.spelling).limit(limit))]


def former_contents(connection: Connection, site_id: int, keys: Collection[int]) -> dict[int, list[bytes]]:
    """Return the compressed contents that each of these pages had before, the latest first."""
    query = select(versions.c.key, versions.c.body).where(versions.c.site_id == site_id, versions.c.key.in_(keys))
    contents: dict[int, list[bytes]] = {}
    for key, body in connection.execute(query.order_by(versions.c.fetched_at.desc())):
        contents.setdefault(key, []).append(body)
    return contents


def mark_followed(connection: Connection, site_id: int, path: str, rules: str, hashes: dict[str, str]) -> None:
    """`hashes` has the content hash of each link's page."""
    statement = update(follows).where(
        follows.c.site_id == site_id, follows.c.path == path, follows.c.spelling == bindparam("link")
    )
    if hashes:
        connection.execute(statement, [{"link": number_of(u), "extracted_with": rules + h} for u, h in hashes.items()])


def carry_follows_over(connection: Connection, site_id: int, path: str, former_rules: str, rules: str) -> None:
    """What the former rules have read counts as read by these."""
    if rules != former_rules:
        statement = update(follows).where(follows.c.site_id == site_id, follows.c.path == path)
        connection.execute(statement.values(extracted_with=func.replace(follows.c.extracted_with, former_rules, rules)))


def mark_unfollowed(connection: Connection, site_id: int) -> None:
    connection.execute(update(follows).where(follows.c.site_id == site_id).values(extracted_with=None))
