"""What politeness and links cost: the CPU time for a page, against a bare aiohttp loop on the same server.

python -m benchmarks.speed.fetch [PAGES]
"""

import asyncio
import multiprocessing
import sys
import time
from collections.abc import Awaitable, Callable
from multiprocessing.queues import Queue

import aiohttp

from gleanery.crawl import CrawlSettings, Fetched, Fetcher, run
from gleanery.demo import rentals, served
from gleanery.page.urls import url_key

CONCURRENCY = 8


def serve(addresses: Queue) -> None:
    with served(rentals) as site:
        addresses.put(list(site.records))
        time.sleep(3600)


async def cost(urls: list[str], visit: Callable[[str], Awaitable[object]]) -> float:
    """Microseconds of this process's CPU for each address."""
    pending, started = iter(urls), time.process_time()

    async def work() -> None:
        for url in pending:
            await visit(url)

    await asyncio.gather(*(work() for _ in range(CONCURRENCY)))
    return (time.process_time() - started) / len(urls) * 1e6


async def compare(urls: list[str]) -> None:
    settings = CrawlSettings(delay=0, concurrency=CONCURRENCY)
    async with aiohttp.ClientSession() as session, Fetcher(urls[:1], settings) as fetcher:

        async def bare(url: str) -> bytes:
            async with session.get(url) as response:
                return await response.read()

        async def with_links(url: str) -> list[str]:
            fetched = await fetcher.fetch(url)
            assert isinstance(fetched, Fetched)
            return [url_key(link.url) for link in fetcher.links(fetched)[0]]

        visits = {"bare aiohttp": bare, "fetch": fetcher.fetch, "fetch, decode, parse, links, keys": with_links}
        costs = {name: await cost(urls, visit) for name, visit in visits.items()}
    for name, micros in costs.items():
        print(f"{name:36}{micros:7.0f} µs{micros / costs['bare aiohttp']:6.2f}×")


def main() -> None:
    pages = int(sys.argv[1]) if len(sys.argv) > 1 else 5000
    addresses = multiprocessing.Queue()
    server = multiprocessing.Process(target=serve, args=(addresses,), daemon=True)
    server.start()
    urls = addresses.get()
    run(compare([urls[number % len(urls)] for number in range(pages)]))


if __name__ == "__main__":
    main()
