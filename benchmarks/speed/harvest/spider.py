"""The peer: a Scrapy spider with hand-written selectors, tuned for speed. It keeps no pages and builds no index.

python -m benchmarks.speed.harvest.spider URL OUTPUT
"""

import sys
from collections.abc import Iterator
from typing import Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response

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
    """It knows the site: it reads no links on a product's page, and the menu only once."""

    name = "shop"

    def parse(self, response: Response) -> Iterator[Any]:
        yield from response.follow_all(css="a.menu__link", callback=self.parse_list)

    def parse_list(self, response: Response) -> Iterator[Any]:
        yield from response.follow_all(css="a.card__link", callback=self.parse_product)
        yield from response.follow_all(css="a.next", callback=self.parse_list)

    def parse_product(self, response: Response) -> Iterator[Any]:
        yield {
            "url": response.url,
            "title": response.css("h1::text").get(),
            "price": float(response.css("p.buy__price::text").get("").lstrip("$")),
            "brand": response.css("dd.buy__brand::text").get(),
            "sku": response.css("dd.buy__sku::text").get(),
            "availability": response.css("p.buy__stock::text").get(),
            "category": response.css("ol.crumbs a::text").getall()[-1],
            "description": " ".join(response.css("div.about__text p::text").getall()),
            "images": [response.urljoin(source) for source in response.css("ul.gallery img::attr(src)").getall()],
        }


if __name__ == "__main__":
    root, output = sys.argv[1:]
    process = AsyncCrawlerProcess(TUNING | {"FEEDS": {output: {"format": "jsonlines"}}})
    process.crawl(ShopSpider, start_urls=[root])
    process.start()
