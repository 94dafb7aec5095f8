"""Records to files: fetch what the `download` fields name, each address once."""

from collections.abc import Callable
from hashlib import sha256

from gleanery.crawl import Failure
from gleanery.page.decoding import is_html
from gleanery.page.urls import is_file_name
from gleanery.pipeline.fetch.page_source import PageSource
from gleanery.pipeline.runtime.async_tasks import all_of
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.downloads import path_for, write_file
from gleanery.project.status import tables_of
from gleanery.schema import Field
from gleanery.store import downloads
from gleanery.store.downloads import Download
from gleanery.store.keys import number_of
from gleanery.store.queue import storable


async def download_files(source: PageSource, report: Callable[[Progress], None]) -> None:
    site = source.site
    if not site.schema or not downloads.has_downloads(site.schema.fields):
        return
    wanted = _missing_urls(source)
    numbered = enumerate(wanted.items())

    async def work() -> None:
        for number, (url, field) in numbered:
            report(Progress(site.name, "downloading", number, len(wanted) - number))
            await _download(source, url, field)

    await all_of(work() for _ in range(site.settings.concurrency))
    with site.database.reading() as connection:
        failures = downloads.failures_of(connection, site.id, source.run.number)
    if failures:
        count = "1 file was" if len(failures) == 1 else f"{len(failures):,} files were"
        site.add_notice(f"{count} not downloaded, and the next harvest tries again. The first: {failures[0]}")


def _missing_urls(source: PageSource) -> dict[str, Field]:
    site = source.site

    def is_missing(url: str) -> bool:
        if (key := number_of(url)) not in settled:
            return True
        # A shared database has the content, whatever this machine's folder holds.
        return (
            site.database.is_sqlite and (path := settled[key]) is not None and not (site.project.folder / path).exists()
        )

    with site.database.reading() as connection:
        settled, tables = downloads.settled_keys(connection, site.id, source.run.number), tables_of(connection, site)
        return {
            url: field
            for record in (tables.records(connection, site.name) if tables else ())
            for url, field in downloads.urls_to_download(site.schema.fields if site.schema else {}, record.data)
            if is_missing(url)
        }


async def _download(source: PageSource, url: str, field: Field) -> None:
    site, run = source.site, source.run.number
    result = await source.fetcher.file(url)
    is_no_page = field.type == "image" or is_file_name(url.partition("?")[0])
    with site.database.transaction() as connection:
        if isinstance(result, Failure):
            download = Download(site.id, url, run, failure=storable(result.message))
        elif not result.body or (is_no_page and is_html(result.body, result.content_type)):
            sent = "a web page" if result.body else "nothing"
            download = Download(site.id, url, run, failure=f"{url}: the site sent {sent} in place of the file.")
        else:
            digest = sha256(result.body).hexdigest()
            path = downloads.path_with(connection, digest) or path_for(digest, result.url, result.content_type)
            if site.project.keeps_copies:
                write_file(site.project, path, result.body)
            is_to_share = not site.database.is_sqlite and downloads.body_of(connection, digest, site.id) is None
            download = Download(site.id, url, run, digest, path, body=result.body if is_to_share else None)
        downloads.save_download(connection, download)
