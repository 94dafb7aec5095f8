"""Root URL to sample: fetch what the survey asks for, until it can tell which pages are targets."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from gleanery.explore.survey.survey import Survey, Verdict
from gleanery.pipeline.fetch.batch import Batch
from gleanery.pipeline.fetch.page_source import FetchedPage, PageSource
from gleanery.pipeline.process.precedents import taught_schema
from gleanery.pipeline.runtime.async_tasks import all_of, in_turn
from gleanery.pipeline.runtime.progress import Progress
from gleanery.recipe.model import shaped
from gleanery.schema import Schema
from gleanery.store import queue
from gleanery.store.keys import key_of
from gleanery.store.pages import pages_at
from gleanery.store.queue import SURVEYED, Entry

_ROUND = 8
_FROM_SITEMAPS = 5000


class _Way(NamedTuple):
    """The shortest that the survey has seen to an address."""

    depth: int
    found_on: int | None


async def survey(
    source: PageSource,
    schema: Schema,
    report: Callable[[Progress], None],
    on_draft: Callable[[Verdict], Awaitable[None]] | None = None,
) -> tuple[Verdict, bool]:
    """Return the verdict, and whether the survey saw all that it wanted to. `on_draft` gets the verdicts on the way.

    It goes in rounds and hears of each round's pages in the order that it asked for them. So after an interruption it
    asks for the same pages again, and gets them from the store.
    """
    site = source.site
    recipe = site.recipe if site.state.surveyed_with and not site.settings.like else None
    if recipe and recipe.schema.name == schema.name and not recipe.is_list and schema.per_page is None:
        schema = shaped(schema, is_list=False)  # its rows are known by their pages
    taught = taught_schema(site.project, site.id, schema)
    explorer = Survey(taught, site.entry_urls, site.crawl_options, site.settings.model)
    with site.database.reading() as connection:
        explorer.offer(queue.from_sitemaps(connection, source.run, _FROM_SITEMAPS))
    ways = {key_of(url): _Way(0, None) for url in (*site.entry_urls, *site.crawl_options.like)}
    batch, seen, arrived = Batch(source), 0, 0
    report(Progress(site.name, "surveying"))
    while urls := await in_turn(partial(explorer.next_urls, max(_ROUND, site.settings.concurrency))):
        if on_draft and (draft := await in_turn(explorer.draft)):
            await on_draft(draft)
        entries = _entries(source, urls, ways, seen)
        allowed = [entry for entry in entries if source.admit(entry)]
        arrivals = await _fetch_round(source, batch, allowed)
        for entry in allowed:
            arrival = arrivals.get(entry.key)
            with source.journal.reading(entry.url, site.add_notice):
                explorer.add(entry.url, arrival.reading.page if arrival else None, arrival.links if arrival else ())
            onward = _Way(entry.depth + 1, entry.page_key)
            for key in (key_of(link.url) for link in (arrival.links if arrival else ())):
                if key not in ways or onward.depth < ways[key].depth:
                    ways[key] = onward
        seen, arrived = seen + len(allowed), arrived + len(arrivals)
        report(Progress(site.name, "surveying", arrived))
        if len(allowed) < len(entries):
            return await in_turn(explorer.verdict), False
    return await in_turn(explorer.verdict), True


def _entries(source: PageSource, urls: list[str], ways: dict[int, _Way], position: int) -> list[Entry]:
    """Whatever the survey has seen, the crawl takes first, from the store."""
    run = source.run
    with source.site.database.reading() as connection:
        stored = queue.entries_at(connection, run, [key_of(url) for url in urls])
    entries = []
    for place, url in enumerate(urls, position):
        entry = stored.get(key := key_of(url)) or Entry(run.site_id, key, url, run.number)
        if entry.run != run.number:
            entry.run, entry.sitemap_date = run.number, None
        if entry.fetched_run != run.number or entry.state == "done":
            entry.state, entry.reason, entry.detail = "waiting", None, None
        entry.url, entry.priority, entry.position = url, SURVEYED, place
        entry.depth, entry.found_on = ways.get(key, _Way(1, None))
        entries.append(entry)
    return entries


async def _fetch_round(source: PageSource, batch: Batch, entries: list[Entry]) -> dict[int, FetchedPage]:
    site, arrivals = source.site, {}
    turns = asyncio.Semaphore(site.settings.concurrency)
    with site.database.reading() as connection:
        known = pages_at(connection, site.id, [entry.page_key or entry.key for entry in entries])

    def keep(entry: Entry, arrival: FetchedPage) -> None:
        arrivals[entry.key] = arrival

    async def fetch(entry: Entry) -> None:
        async with turns:
            await source.get(entry, known.get(entry.page_key or entry.key), keep)
        if (arrival := arrivals.get(entry.key)) and arrival.change == "changed" and arrival.facts.kind == "target":
            entry.fetched_run = None  # it may be a mere notice: only the crawl can judge whether it replaces the page
        elif arrival:
            batch.keep(arrival)
        batch.settled[entry.key] = entry

    try:
        await all_of(fetch(entry) for entry in entries if entry.state == "waiting")
    finally:
        batch.commit()
    return arrivals
