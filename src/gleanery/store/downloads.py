"""The files of `download` fields: where each address's file is, or why there is none."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, select

from gleanery.schema import Field
from gleanery.schema.layout import file_name
from gleanery.store.db.bulk import upsert
from gleanery.store.db.tables import downloads
from gleanery.store.keys import number_of


@dataclass(frozen=True)
class Download:
    """`path` is relative to the project's folder. `body` is kept only in a database that several machines share."""

    site_id: int
    url: str
    run: int
    digest: str | None = None
    path: str | None = None
    failure: str | None = None
    body: bytes | None = None


def save_download(connection: Connection, download: Download) -> None:
    upsert(connection, downloads, [{"key": number_of(download.url), **asdict(download)}])


def settled_keys(connection: Connection, site_id: int, run: int) -> dict[int, str | None]:
    """Return the keys of the addresses that have a file, with its path, or that failed in this run."""
    is_settled = downloads.c.path.is_not(None) | (downloads.c.run == run)
    query = select(downloads.c.key, downloads.c.path).where(downloads.c.site_id == site_id, is_settled)
    return {row.key: row.path for row in connection.execute(query)}


def failures_of(connection: Connection, site_id: int, run: int) -> list[str]:
    query = select(downloads.c.failure).filter_by(site_id=site_id, run=run, path=None).order_by(downloads.c.url)
    return list(connection.scalars(query))


def path_with(connection: Connection, digest: str) -> str | None:
    """Return the path of the file that has this content already."""
    path: str | None = connection.scalar(select(downloads.c.path).filter_by(digest=digest).limit(1))
    return path


def body_of(connection: Connection, digest: str, site_id: int | None = None) -> bytes | None:
    query = select(downloads.c.body).where(downloads.c.digest == digest, downloads.c.body.is_not(None)).limit(1)
    body: bytes | None = connection.scalar(query if site_id is None else query.filter_by(site_id=site_id))
    return body


def shared_files(connection: Connection) -> list[tuple[str, str]]:
    """Return the path and the digest of each file whose content the database holds."""
    query = select(downloads.c.path, downloads.c.digest).where(downloads.c.body.is_not(None))
    return [(path, digest) for path, digest in connection.execute(query)]


def has_downloads(fields: Mapping[str, Field]) -> bool:
    return any(field.download or has_downloads(field.fields) for field in fields.values())


def urls_to_download(fields: Mapping[str, Field], data: Mapping[str, Any]) -> Iterator[tuple[str, Field]]:
    for name, field in fields.items():
        for value in _items(data.get(name)):
            if field.download:
                yield value, field
            elif field.fields:
                yield from urls_to_download(field.fields, value)


def with_paths(connection: Connection, fields: Mapping[str, Field], data: Mapping[str, Any]) -> dict[str, Any]:
    """Return the record's data with `NAME_file` after each `download` field."""
    extended = {}
    for name, value in data.items():
        extended[name] = value
        if (field := fields.get(name)) and field.download:
            extended[file_name(field)] = paths_of(connection, value)
        elif field and field.fields and value:
            children = [with_paths(connection, field.fields, child) for child in _items(value)]
            extended[name] = children if field.many else children[0]
    return extended


def paths_of(connection: Connection, urls: str | Collection[str] | None) -> Any:
    """Return the path of an address's file, or a list of those for a list. It is None where there is no file."""
    if not isinstance(urls, str):
        return None if urls is None else [paths_of(connection, url) for url in urls]
    return connection.scalar(
        select(downloads.c.path).where(downloads.c.key == number_of(urls), downloads.c.path.is_not(None))
    )


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] * (value is not None)
