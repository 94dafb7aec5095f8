"""A peer: Crawlee's bare HttpCrawler, with its Impit client and Parsel. It keeps no pages and builds no index.

python -m benchmarks.speed.harvest.crawlee_peer SHOP URL OUTPUT
"""

import json
import sys
from pathlib import Path
from typing import TextIO
from urllib.parse import urljoin

import uvloop
from crawlee import ConcurrencySettings, Request
from crawlee.crawlers import HttpCrawler, HttpCrawlingContext
from crawlee.http_clients import ImpitHttpClient
from crawlee.storage_clients import MemoryStorageClient
from parsel import Selector

from benchmarks.speed.harvest.handwritten import SELECTORS, Selectors


async def crawl(selectors: Selectors, root: str, output: TextIO) -> None:
    crawler = HttpCrawler(
        http_client=ImpitHttpClient(),
        storage_client=MemoryStorageClient(),
        concurrency_settings=ConcurrencySettings(min_concurrency=16, desired_concurrency=16, max_concurrency=16),
        use_session_pool=False,
        retry_on_blocked=False,
        configure_logging=False,
    )

    @crawler.router.default_handler
    async def read(context: HttpCrawlingContext) -> None:
        url, page = context.request.url, Selector(body=await context.http_response.read())
        if context.request.label == "product":
            print(json.dumps(selectors.item(page, url)), file=output)
            return
        menu = selectors.menu if url == root else None
        for css, label in ((menu, "list"), (selectors.card, "product"), (selectors.next_page, "list")):
            links = page.css(f"{css}::attr(href)").getall() if css else []
            await context.add_requests([Request.from_url(urljoin(url, link), label=label) for link in links])

    await crawler.run([root])


if __name__ == "__main__":
    shop, root, file = sys.argv[1:]
    with Path(file).open("w") as output:
        uvloop.run(crawl(SELECTORS[shop], root, output))
