"""Stored pages to tables. It needs no network, and runs again for each page whose content or rules have changed."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice, tee

from sqlalchemy import Connection

from gleanery.cores import map_on_cores, usable_cores
from gleanery.pipeline.crashes import CrashJournal
from gleanery.pipeline.extracting import PAGES_AT_ONCE, Extraction
from gleanery.pipeline.learning import model_digests
from gleanery.pipeline.reading import Errand, PageReader, PageReading, Parts
from gleanery.pipeline.site import Site
from gleanery.recipe import Recipe
from gleanery.store.follows import mark_unfollowed
from gleanery.store.keys import digest_of
from gleanery.store.pages import (
    StoredPage,
    count_unextracted,
    forget_main_texts,
    mark_unextracted,
    pages_after,
    save_extractions,
)

_WORTH_MORE_CORES = 1500  # pages


def mark_for_extraction(connection: Connection, site: Site) -> None:
    """All the site's pages. Their main texts stay, unless those would now be chosen in another way."""
    mark_unextracted(connection, site.id)
    mark_unfollowed(connection, site.id)
    if site.recipe and site.memory.main_text_with != _main_text_inputs(site, site.recipe):
        forget_main_texts(connection, site.id)
        site.memory.main_text_with = None
        site.save_memory(connection)


def extract_stored(site: Site, recipe: Recipe, journal: CrashJournal) -> Iterator[int]:
    """Extract the target pages whose records come from other rules. Yields the size of each batch, once committed."""
    extraction = Extraction(site, recipe)
    if site.memory.main_text_with is None:
        site.memory.main_text_with = _main_text_inputs(site, recipe)
        with site.database.transaction() as connection:
            site.save_memory(connection)
    # More than once, since a page's new record may leave its copies without theirs.
    while (yield from _extract_all(site, extraction, journal)):
        pass


def _extract_all(site: Site, extraction: Extraction, journal: CrashJournal) -> Generator[int, None, bool]:
    """Whether there were any."""
    has_extracted = False
    with closing(_with_parts(site, extraction)) as pages:
        while batch := [_extract(*page, site, extraction, journal) for page in islice(pages, PAGES_AT_ONCE)]:
            with site.database.transaction() as connection:
                save_extractions(connection, [page.facts for page in batch])
                extraction.write(connection)
            has_extracted = True
            yield len(batch)
    return has_extracted


def _extract(
    stored: StoredPage, parts: Parts | None, site: Site, extraction: Extraction, journal: CrashJournal
) -> StoredPage:
    facts = stored.facts
    if parts is None:
        site.tell(f"{facts.url}: it crashes the parser.")
    elif parts:
        extraction.put(facts, parts["records"])
        if not stored.has_main_text:
            extraction.main_texts[facts.key] = parts["target_text"]
    else:
        with journal.reading(facts.url, site.tell) as is_safe:
            if is_safe:
                reading = PageReading(stored.page(), extraction.reader)
                extraction.put(facts, reading.records)
                if not stored.has_main_text:
                    extraction.main_texts[facts.key] = reading.target_text
    facts.extracted_with = extraction.rules
    return stored


def _with_parts(site: Site, extraction: Extraction) -> Generator[tuple[StoredPage, Parts | None], None, None]:
    """Each page with what other cores have read from it, or with None if it crashed them."""
    with site.database.reading() as connection:
        count = count_unextracted(connection, site.id, extraction.rules)
    pages = _unextracted(site, extraction.rules)
    if count < _WORTH_MORE_CORES or usable_cores() == 1:
        yield from ((page, {}) for page in pages)
        return
    pages, ordered = tee(pages)
    with closing(_read_elsewhere(extraction.reader, ordered)) as parts:
        yield from zip(pages, parts, strict=True)


def _read_elsewhere(reader: PageReader, pages: Iterator[StoredPage]) -> Generator[Parts | None, None, None]:
    def errand(page: StoredPage) -> Errand:
        parts = ("records",) if page.has_main_text else ("records", "target_text")
        return Errand(
            page.compressed, page.facts.url, page.facts.content_type, parts, page.dictionary, is_compressed=True
        )

    return map_on_cores(reader.parts_of, map(errand, pages), crashed=lambda _: None, least=1, batch=100)


def _unextracted(site: Site, rules: str) -> Iterator[StoredPage]:
    after = None
    while True:
        with site.database.reading() as connection:
            stored = pages_after(connection, site.id, after, PAGES_AT_ONCE, "target", not_with=rules)
        if not stored:
            return
        yield from stored
        after = stored[-1].facts.key


def _main_text_inputs(site: Site, recipe: Recipe) -> str:
    return digest_of(repr((recipe.pages.main_content, model_digests(site))).encode())
