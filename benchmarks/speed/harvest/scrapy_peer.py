"""A peer: a Scrapy spider with hand-written selectors, tuned for speed. It keeps no pages and builds no index.

python -m benchmarks.speed.harvest.scrapy_peer SHOP URL OUTPUT
"""

import sys
from collections.abc import Iterator
from typing import Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import TextResponse

from benchmarks.speed.harvest.handwritten import SELECTORS, Selectors

TUNING = {
    "ASYNCIO_EVENT_LOOP": "uvloop.Loop",
    "CONCURRENT_REQUESTS": 16,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
    "COOKIES_ENABLED": False,
    "DOWNLOAD_DELAY": 0,
    "LOG_LEVEL": "ERROR",
    "MEMUSAGE_ENABLED": False,
    "METAREFRESH_ENABLED": False,
    "REFERER_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
}


class ShopSpider(Spider):
    name = "shop"
    selectors: Selectors

    def parse(self, response: TextResponse) -> Iterator[Any]:
        if self.selectors.menu:
            yield from response.follow_all(css=self.selectors.menu, callback=self.parse_list)
        yield from self.parse_list(response)

    def parse_list(self, response: TextResponse) -> Iterator[Any]:
        yield from response.follow_all(css=self.selectors.card, callback=self.parse_product)
        yield from response.follow_all(css=self.selectors.next_page, callback=self.parse_list)

    def parse_product(self, response: TextResponse) -> Iterator[Any]:
        yield self.selectors.item(response.selector, response.url)


if __name__ == "__main__":
    shop, root, output = sys.argv[1:]
    process = AsyncCrawlerProcess(TUNING | {"FEEDS": {output: {"format": "jsonlines"}}})
    process.crawl(ShopSpider, start_urls=[root], selectors=SELECTORS[shop])
    process.start()
