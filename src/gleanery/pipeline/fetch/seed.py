"""The first stage of a run: reach the start page, and queue it with all that the sitemaps list."""

from collections.abc import Callable

from gleanery.crawl import Reason
from gleanery.pipeline.audit.account import UNREAD_SITEMAPS
from gleanery.pipeline.fetch.batch import Batch
from gleanery.pipeline.fetch.page_source import PageSource
from gleanery.pipeline.runtime.progress import Progress
from gleanery.store.keys import key_of
from gleanery.store.pages import pages_at
from gleanery.store.queue import Entry, storable

_OUTAGES = (Reason.SERVER_ERROR, Reason.RATE_LIMITED, Reason.TIMEOUT, Reason.CONNECTION)


async def seed(source: PageSource, report: Callable[[Progress], None]) -> None:
    site, run, batch = source.site, source.run, Batch(source)
    report(Progress(site.name, "seeding"))
    with site.database.reading() as connection:
        known = pages_at(connection, site.id, [key_of(site.state.landed_at or site.url)])
    landed_at = await source.reach(site.entry_urls[0], None if site.settings.form else next(iter(known.values()), None))
    with site.database.transaction() as connection:
        site.save_state(connection, site.state.landed(landed_at))
    for url in (*site.entry_urls, *site.crawl_options.like):
        batch.found[key_of(url)] = Entry(site.id, key_of(url), url, run.number)
    batch.commit()
    if site.settings.sitemaps and not site.crawl_options.list_only:
        await _read_sitemaps(source, batch, report)
    run.seeded = True
    batch.commit()


async def _read_sitemaps(source: PageSource, batch: Batch, report: Callable[[Progress], None]) -> None:
    site, listed = source.site, 0
    async for found in source.fetcher.sitemap_entries():
        listed += 1
        key = key_of(found.url)
        entry = Entry(site.id, key, found.url, source.run.number, position=listed, depth=1)
        entry.sitemap_date = storable(found.modified or "")
        batch.found.setdefault(key, entry)
        if batch.is_due:
            batch.commit()
            report(Progress(site.name, "seeding", waiting=listed))
    if any(failure.reason in _OUTAGES for failure in source.fetcher.sitemap_failures):
        source.counts[UNREAD_SITEMAPS] += 1
    for failure in source.fetcher.sitemap_failures[:3]:
        site.add_notice(f"A sitemap was left out. {failure.message}")
