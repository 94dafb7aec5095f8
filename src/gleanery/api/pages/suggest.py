"""Drafts a schema file for a user who has none, from a site or from its saved pages."""

from collections.abc import Callable, Iterable, Sequence

from gleanery.api.pages.page_sources import PathName, is_address, read_pages, source_list
from gleanery.api.pages.record_kinds import RecordKind, by_importance, schema_for
from gleanery.crawl import Failure, Fetched, Fetcher, RenderChoice, start_url
from gleanery.crawl.scope import site_of
from gleanery.errors import GleaneryError
from gleanery.explore.survey.sampler import Sampler
from gleanery.files.yaml import to_yaml
from gleanery.files.yaml.comments import Comment, with_comments
from gleanery.learn.suggest import propose
from gleanery.page import Page
from gleanery.page.urls import url_key
from gleanery.pipeline.runtime.async_tasks import all_of, run_to_end
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.settings import Settings
from gleanery.schema import Schema, schema_to_data

_LONGEST_SAMPLE = 50


def suggest_schema(
    source: PathName | Iterable[PathName],
    *,
    delay: float = 1.0,
    max_pages: int = 40,
    progress: Callable[[Progress], None] = lambda progress: None,
    report: Callable[[str], None] = lambda message: None,
) -> str:
    """Draft the text of a schema file, from a site's address or from its saved pages."""
    sources = source_list(source)
    if len(sources) == 1 and isinstance(first := sources[0], str) and is_address(first):
        kinds = by_importance(sample_site(first, Settings(delay=delay), max_pages=max_pages, progress=progress))
    else:
        kinds = [RecordKind(proposal)] if (proposal := propose(list(read_pages(sources, report)))) else []
    for kind in kinds:
        if drafted := schema_for(kind):
            return _as_file(*drafted, kind.main.pages)
    raise GleaneryError(
        f"{sources[0]!s:.200}: no page shows a list, a headline or labelled values to draft a schema from. "
        "Give a page that shows the records."
    )


def _as_file(schema: Schema, texts: dict[str, str], pages: Sequence[Page]) -> str:
    def remark(text: str) -> str:
        return "# " + "".join(character if character.isprintable() else " " for character in text)

    origin = f"Drafted from {len(pages)} page{'s' * (len(pages) > 1)}"
    origin += f" like {name}" if (name := pages[0].url or pages[0].source) else ""
    samples = [
        Comment(("fields", name), remark(text[:_LONGEST_SAMPLE] + "…" * (len(text) > _LONGEST_SAMPLE)))
        for name, text in texts.items()
    ]
    advice = "# Delete the fields that you don't want. To rename one, keep its old name under `labels`."
    return f"{remark(origin)}\n{advice}\n{with_comments(to_yaml(schema_to_data(schema)), samples)}"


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
