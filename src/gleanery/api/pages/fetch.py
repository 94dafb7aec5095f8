"""Fetches single pages, as politely as a harvest does, and stores nothing."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby

from gleanery.crawl import Failure, Fetched, Fetcher, RenderChoice, start_url
from gleanery.crawl.scope import site_of
from gleanery.errors import GleaneryError
from gleanery.page import Page
from gleanery.pipeline.runtime.async_tasks import run_to_end
from gleanery.project.settings import Settings
from gleanery.recipe.api import ApiCall


async def fetch_page(url: str, settings: Settings, report: Callable[[str], None]) -> Page:
    """Fetch one page, or raise why there is none."""
    [found] = await _fetch_from_site([start_url(url)], settings, report)
    if isinstance(found, str):
        raise GleaneryError(found)
    return found


def fetch_pages(urls: Sequence[str], delay: float, calls: Mapping[str, ApiCall]) -> Iterator[Page | str]:
    """Fetch each page, or say why there is none. If there is none at all, the work has failed."""
    settings, by_site = Settings(delay=delay), [list(run) for _, run in groupby(map(start_url, urls), site_of)]
    found = [page for run in by_site for page in run_to_end(_fetch_from_site(run, settings, lambda _: None, calls))]
    if all(isinstance(page, str) for page in found):
        raise GleaneryError("\n".join(map(str, found)))
    return iter(found)


async def _fetch_from_site(
    urls: list[str], settings: Settings, report: Callable[[str], None], calls: Mapping[str, ApiCall] = {}
) -> list[Page | str]:
    rendering, found = RenderChoice(calls=calls), list[Page | str]()
    async with Fetcher(urls, settings) as fetcher:
        for url in urls:
            result = await fetcher.fetch(url)
            if isinstance(result, Fetched) and settings.render == "auto":
                result = await rendering.best(fetcher, result)
            if isinstance(result, Failure):
                found.append(result.message)
            elif isinstance(result, Fetched):
                found.append(result.page)
    if rendering.advice:
        report(rendering.advice)
    return found
