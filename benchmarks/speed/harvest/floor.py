"""The least that a default harvest can cost: its work on each page in a bare loop, with a recipe that is given.

It fetches, parses, reads the links, extracts and checks the values, and stores the page and an index of its main text.
It has no survey, learner, queue on disk, robots.txt, pacing, typed tables, history, link graph or audit.

python -m benchmarks.speed.harvest.floor RECIPE URL OUTPUT
"""

import asyncio
import sqlite3
import sys
from pathlib import Path
from typing import TextIO

import aiohttp

from gleanery.crawl import run
from gleanery.explore.urls.patterns import parse_url
from gleanery.page import Page
from gleanery.pipeline.runtime.page_reader import PageReader, PageReading
from gleanery.recipe import Record
from gleanery.recipe.extractor import Extractor
from gleanery.recipe.file import load_recipe
from gleanery.schema.layout import PAGE
from gleanery.search.storage.inverting import Inverter, passages_of
from gleanery.search.storage.packing import packed_block
from gleanery.search.storage.segments import MAX_WORDS
from gleanery.store.db.compression import compressed
from gleanery.values.json import dumps

_BATCH_SIZE, _CONNECTIONS = 32, 8


class BareHarvest:
    def __init__(self, reader: PageReader, database: sqlite3.Connection, output: TextIO) -> None:
        self._reader, self._database, self._output = reader, database, output
        recipe = reader.recipe
        # Where cards are joined to their own pages, only those are read.
        self._of_own_pages = Extractor.for_link(recipe, PAGE) if recipe and PAGE in recipe.linked else None
        self._inverter = Inverter()
        self._dictionary: bytes | None = None
        database.execute("CREATE TABLE blobs (data BLOB)")

    async def crawl(self, root: str) -> None:
        waiting, met = [root], {root}
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=_CONNECTIONS)) as session:
            while waiting:
                batch, waiting = waiting[:_BATCH_SIZE], waiting[_BATCH_SIZE:]
                for page in await asyncio.gather(*(_fetch(session, url) for url in batch)):
                    new = [url for url in self._take_in(page) if url not in met and url.startswith(root)]
                    met.update(new)
                    waiting += new
        self._save_index()

    def _take_in(self, page: Page) -> list[str]:
        reading = PageReading(page, self._reader, self._dictionary)
        if self._reader.urls.is_target(parse_url(page.url or "")):
            self._write([] if self._of_own_pages else reading.records, page)
            text = reading.target_text
        else:
            if self._of_own_pages and self._reader.own_pages.match(parse_url(page.url or "")):
                self._write(self._of_own_pages.records(page), page)
            text = reading.other_text
        self._inverter.add(1, 1, (1, "", reading.language), passages_of(f"{reading.title}\n{text}"))
        self._save([reading.compressed, compressed(text.encode())])
        if self._inverter.size >= MAX_WORDS:
            self._save_index()
        return [link.url for link in reading.links]

    def _write(self, records: list[Record], page: Page) -> None:
        for record in records:
            self._dictionary = self._dictionary or compressed(page.body)
            print(dumps(record.data | {"price": record.data["price"]["amount"]}), file=self._output)

    def _save_index(self) -> None:
        self._save(list(map(packed_block, self._inverter.blocks())) if self._inverter.size else [])
        self._database.commit()
        self._inverter = Inverter()

    def _save(self, blobs: list[bytes]) -> None:
        self._database.executemany("INSERT INTO blobs VALUES (?)", zip(blobs))


async def _fetch(session: aiohttp.ClientSession, url: str) -> Page:
    async with session.get(url) as response:
        return Page(await response.read(), url, content_type=response.content_type)


if __name__ == "__main__":
    recipe, root, file = sys.argv[1:]
    with Path(file).open("w") as output:
        database = sqlite3.connect(Path(file).with_suffix(".db"))
        run(BareHarvest(PageReader(load_recipe(recipe), None), database, output).crawl(root))
