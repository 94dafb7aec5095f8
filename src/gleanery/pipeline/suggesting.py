"""Drafts a schema file for a user who has none, from a site or from its saved pages."""

import math
from collections.abc import Callable, Iterable
from os import PathLike, fspath
from pathlib import Path

from gleanery.errors import GleaneryError
from gleanery.explore.shapes import shapes_of
from gleanery.explore.templates import group_by_template, skeleton_of, weigh_features
from gleanery.learn.suggesting import Draft, draft_schema
from gleanery.page import Page
from gleanery.page.saved import PAGE_ENDINGS, WARC_ENDINGS
from gleanery.page.urls import typed_url
from gleanery.pipeline.progress import Progress
from gleanery.pipeline.sampling import sample_site
from gleanery.pipeline.saved import PathName, saved_pages
from gleanery.pipeline.settings import Settings
from gleanery.schema import schema_to_data
from gleanery.yamlfile import to_yaml
from gleanery.yamlfile.comments import Comment, with_comments

_MOST_TEMPLATES = 6
_LONGEST_SAMPLE = 50


def suggest_schema(
    source: PathName | Iterable[PathName],
    *,
    delay: float = 1.0,
    max_pages: int = 40,
    progress: Callable[[Progress], None] = lambda progress: None,
    report: Callable[[str], None] = lambda message: None,
) -> str:
    """The text of a schema file, drafted from a site's address or from its saved pages."""
    sources = [fspath(one) for one in ([source] if isinstance(source, str | PathLike) else source)]
    if len(sources) == 1 and _is_address(sources[0]):
        groups = _by_template(sample_site(sources[0], Settings(delay=delay), max_pages=max_pages, progress=progress))
    else:
        groups = [list(saved_pages(sources, report))]
    drafts = [(draft, pages) for pages in groups if (draft := draft_schema(pages))]
    if not drafts:
        raise GleaneryError(
            f"{sources[0]}: no page shows a headline or labelled values to draft a schema from. "
            "Give a page that shows one record."
        )
    # The pages that hold a site's records are many, and each states many things.
    return _as_file(*max(drafts, key=lambda pair: len(pair[0].schema.fields) * math.log(1 + len(pair[1]))))


def _is_address(source: str) -> bool:
    if "://" in source:
        return True
    is_file = Path(source).exists() or source.partition("/")[0].lower().endswith(PAGE_ENDINGS + WARC_ENDINGS)
    return not is_file and typed_url(source) is not None


def _by_template(pages: list[Page]) -> list[list[Page]]:
    skeletons, shapes = list(map(skeleton_of, pages)), shapes_of([page.url or "" for page in pages])
    groups = group_by_template(skeletons, shapes, weigh_features(skeletons, shapes))
    return [[pages[at] for at in group] for group in sorted(groups, key=len, reverse=True)[:_MOST_TEMPLATES]]


def _as_file(draft: Draft, pages: list[Page]) -> str:
    def remark(text: str) -> str:
        return "# " + "".join(character if character.isprintable() else " " for character in text)

    origin = f"Drafted from {len(pages)} page{'s' * (len(pages) > 1)} like {pages[0].url or pages[0].source}"
    samples = [
        Comment(("fields", name), remark(text[:_LONGEST_SAMPLE] + "…" * (len(text) > _LONGEST_SAMPLE)))
        for name, text in draft.samples.items()
    ]
    advice = "# Delete the fields that you don't want. To rename one, keep its old name under `labels`."
    return f"{remark(origin)}\n{advice}\n{with_comments(to_yaml(schema_to_data(draft.schema)), samples)}"
