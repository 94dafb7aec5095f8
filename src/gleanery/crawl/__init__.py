"""The network: polite requests for one site's pages, with no database."""

from gleanery.crawl.fetcher import Fetcher
from gleanery.crawl.loop import run
from gleanery.crawl.render_choice import RenderChoice
from gleanery.crawl.results import BrowserMissing, Failure, Fetched, Reason, SiteStopped, Unchanged
from gleanery.crawl.scope import start_url
from gleanery.crawl.settings import CrawlSettings, Limits
from gleanery.crawl.sitemaps import SitemapEntry

__all__ = [
    "BrowserMissing",
    "CrawlSettings",
    "Failure",
    "Fetched",
    "Fetcher",
    "Limits",
    "Reason",
    "RenderChoice",
    "SiteStopped",
    "SitemapEntry",
    "Unchanged",
    "run",
    "start_url",
]
