"""Some pages of a site, for a user who has no schema yet. Nothing is stored."""

from collections.abc import Callable

from gleanery.crawl import Failure, Fetched, Fetcher, RenderChoice, start_url
from gleanery.crawl.scope import site_of
from gleanery.errors import GleaneryError
from gleanery.explore.sampler import Sampler
from gleanery.page import Page
from gleanery.page.urls import url_key
from gleanery.pipeline.progress import Progress
from gleanery.pipeline.settings import Settings
from gleanery.pipeline.tasks import all_of, run_to_end


def sample_site(
    url: str,
    settings: Settings | None = None,
    *,
    max_pages: int = 60,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> list[Page]:
    """The start page first, then pages spread over the site's shapes of address."""
    return run_to_end(_sample(start_url(url), settings or Settings(), max_pages, progress))


async def _sample(root: str, settings: Settings, max_pages: int, report: Callable[[Progress], None]) -> list[Page]:
    sampler, rendering = Sampler([root, *settings.like], settings, lambda text: 0.0), RenderChoice()
    pages: dict[str, Page] = {}
    async with Fetcher([root], settings) as fetcher:
        while urls := sampler.take(settings.concurrency, max_pages, max_pages):
            for url, result in zip(urls, await all_of(map(fetcher.fetch, urls)), strict=True):
                if isinstance(result, Fetched) and settings.render == "auto":
                    result = await rendering.best(fetcher, result)
                if isinstance(result, Failure) and url == root:
                    raise GleaneryError(result.message)
                depth = sampler.done(url, result.url if isinstance(result, Fetched) else None)
                if isinstance(result, Fetched):
                    pages.setdefault(url_key(result.url), result.page)
                    sampler.discover(fetcher.links(result)[0], depth + 1)
            report(Progress(site_of(root), "surveying", len(pages)))
    return list(pages.values())
