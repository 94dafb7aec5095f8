"""Drafts a schema file for a user who has none, from a site or from its saved pages."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from gleanery.api.pages.page_sources import PathName, is_address, read_pages, source_list
from gleanery.crawl import Failure, Fetched, Fetcher, RenderChoice, start_url
from gleanery.crawl.scope import site_of
from gleanery.errors import GleaneryError
from gleanery.explore.pages.templates import group_by_template, skeleton_of, weigh_features
from gleanery.explore.survey.sampler import Sampler
from gleanery.explore.urls.shapes import shapes_of
from gleanery.files.yaml import to_yaml
from gleanery.files.yaml.comments import Comment, with_comments
from gleanery.learn.suggest import Draft, Proposal, draft_of, propose
from gleanery.page import Page
from gleanery.page.links import links_of
from gleanery.page.urls import url_key
from gleanery.pipeline.runtime.async_tasks import all_of, run_to_end
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.settings import Settings
from gleanery.schema import schema_to_data

_MAX_TEMPLATES = 8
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
        proposals = by_importance(sample_site(first, Settings(delay=delay), max_pages=max_pages, progress=progress))
    else:
        proposals = [proposal] if (proposal := propose(list(read_pages(sources, report)))) else []
    for proposal in proposals:
        if draft := draft_of(proposal):
            return _as_file(draft, proposal.pages)
    raise GleaneryError(
        f"{sources[0]!s:.200}: no page shows a list, a headline or labelled values to draft a schema from. "
        "Give a page that shows the records."
    )


def by_importance(sample: list[Page]) -> list[Proposal]:
    """Propose a schema for each of the site's templates, with its main kind of record first.

    That kind has many records, each says much, and the start page, which is the sample's first, leads to them.
    """
    proposals = [proposal for pages in _by_template(sample) if (proposal := propose(pages))]
    sizes, start = _pages_like_each(sample), sample[0]
    near = {url_key(url) for url in (start.url or "", *(link.url for link in links_of(start)))}
    folder = (start.url or "").rpartition("/")[0]

    def keys_of(proposal: Proposal) -> set[str]:
        return {url_key(page.url or "") for page in proposal.pages}

    def importance(proposal: Proposal) -> float:
        keys = keys_of(proposal)
        records = sum(sizes[key] for key in keys) * (proposal.per_page or 1)
        if proposal.per_page and proposal.links:
            # Lists repeat each other's records, and those that have pages of their own say more there.
            linked = set(map(url_key, proposal.links))
            fuller = (other for other in proposals if not other.per_page and other.richness >= proposal.richness)
            if any(not linked.isdisjoint(keys_of(other)) for other in fuller):
                return 0
            records = math.sqrt(records * proposal.per_page)
        is_near, is_under = not near.isdisjoint(keys), any(key.startswith(folder) for key in keys)
        return proposal.richness * math.log(1 + records) * (1 + 0.2 * is_near + 0.3 * is_under)

    return sorted(proposals, key=importance, reverse=True)


def _pages_like_each(sample: list[Page]) -> dict[str, float]:
    """Estimate how many of the site's pages each sampled one stands for, from the links to URLs of its shape."""
    sampled = [url_key(page.url or "") for page in sample]
    known = list(dict.fromkeys([*sampled, *(url_key(link.url) for page in sample for link in links_of(page))]))
    shapes = dict(zip(known, shapes_of(known), strict=True))
    in_all, in_sample = Counter(shapes.values()), Counter(shapes[key] for key in sampled)
    return {key: in_all[shapes[key]] / in_sample[shapes[key]] for key in sampled}


def _by_template(pages: list[Page]) -> list[list[Page]]:
    skeletons, shapes = list(map(skeleton_of, pages)), shapes_of([page.url or "" for page in pages])
    groups = group_by_template(skeletons, shapes, weigh_features(skeletons, shapes))
    return [[pages[at] for at in group] for group in sorted(groups, key=len, reverse=True)[:_MAX_TEMPLATES]]


def _as_file(draft: Draft, pages: Sequence[Page]) -> str:
    def remark(text: str) -> str:
        return "# " + "".join(character if character.isprintable() else " " for character in text)

    origin = f"Drafted from {len(pages)} page{'s' * (len(pages) > 1)} like {pages[0].url or pages[0].source}"
    samples = [
        Comment(("fields", name), remark(text[:_LONGEST_SAMPLE] + "…" * (len(text) > _LONGEST_SAMPLE)))
        for name, text in draft.samples.items()
    ]
    advice = "# Delete the fields that you don't want. To rename one, keep its old name under `labels`."
    return f"{remark(origin)}\n{advice}\n{with_comments(to_yaml(schema_to_data(draft.recipe.schema)), samples)}"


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
