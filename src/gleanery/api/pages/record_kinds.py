"""Finds a site's kinds of record in a sample of its pages, and which of them the site is mainly about."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from gleanery.explore.pages.templates import group_by_template, skeleton_of, weigh_features
from gleanery.explore.urls.shapes import shapes_of
from gleanery.learn.normalise import plain
from gleanery.learn.suggest import Proposal, draft_of, propose, with_card_fields
from gleanery.page import Page
from gleanery.page.links import links_of
from gleanery.page.urls import url_key
from gleanery.schema import Schema

_MAX_TEMPLATES = 8
_START_OF_TITLE = 12  # characters, since a card may cut a title short


class RecordKind(NamedTuple):
    main: Proposal
    cards: Proposal | None = None
    """The list that leads to the pages of `main`."""


def by_importance(sample: list[Page]) -> list[RecordKind]:
    """Return the kinds of record, with the main one first.

    That kind has many records, each says much, and the start page, which is the sample's first, shows or lists them.
    """
    proposals = [proposal for pages in _by_template(sample) if (proposal := propose(pages))]
    lists, start = [proposal for proposal in proposals if proposal.per_page], sample[0]
    # A front page lists the news, but to start at any other list is to ask for its records.
    is_chosen = urlsplit(start.url or "").path.strip("/") != ""
    if is_chosen and not any(start in each.pages for each in lists) and (own := propose([start])) and own.per_page:
        lists.append(own)
    kinds = []
    for proposal in proposals:
        if not proposal.per_page:
            leading = [each for each in lists if _leads_to(each, proposal.pages)]
            lists = [each for each in lists if each not in leading]
            kinds.append(RecordKind(proposal, max(leading, key=lambda each: each.richness, default=None)))
    kinds += map(RecordKind, lists)
    sizes = _pages_like_each(sample)
    near = {url_key(url) for url in (start.url or "", *(link.url for link in links_of(start)))}
    folder = (start.url or "").rpartition("/")[0]

    def importance(kind: RecordKind) -> float:
        parts = [part for part in kind if part]
        keys = {url_key(page.url or "") for part in parts for page in part.pages}
        records = max(_records_in(part, sizes) for part in parts)
        is_near, is_under = not near.isdisjoint(keys), any(key.startswith(folder) for key in keys)
        is_listed_first = is_chosen and any(part.per_page and start in part.pages for part in parts)
        weight = 1 + 0.2 * is_near + 0.3 * is_under + 0.6 * is_listed_first + 0.2 * bool(kind.cards)
        return max(part.richness for part in parts) * math.log(1 + records) * weight

    return sorted(kinds, key=importance, reverse=True)


def schema_for(kind: RecordKind) -> tuple[Schema, dict[str, str]] | None:
    """Return the drafted schema with a value of each field, or None if no field could be read."""
    draft, cards = draft_of(kind.main), kind.cards and draft_of(kind.cards)
    if draft and cards and cards.recipe.is_list:
        return with_card_fields(draft, cards)
    only = draft or cards
    return (only.recipe.schema, only.samples) if only else None


def _leads_to(listed: Proposal, pages: Sequence[Page]) -> bool:
    """Tell whether the list's blocks link to these pages, and name them as the pages name themselves."""
    blocks = {url_key(url): plain(text) for url, text in listed.links.items()}
    linked = [(page, block) for page in pages if (block := blocks.get(url_key(page.url or "")))]

    def is_named(page: Page, block: str) -> bool:
        titles = (plain(title) for title in (page.title, *(each.text for each in page.document.select("h1"))))
        return any(title and (title[:_START_OF_TITLE] in block or title.startswith(block[:6])) for title in titles)

    return 2 * sum(is_named(*pair) for pair in linked) > len(linked)


def _records_in(proposal: Proposal, sizes: dict[str, float]) -> float:
    pages = sum(sizes[url_key(page.url or "")] for page in proposal.pages)
    # Lists with links repeat each other's records, as a shop's categories do.
    return (math.sqrt(pages) if proposal.links else pages) * (proposal.per_page or 1)


def _pages_like_each(sample: list[Page]) -> dict[str, float]:
    """Estimate how many of the site's pages each sampled one stands for, from the links to URLs of its shape."""
    sampled = [url_key(page.url or "") for page in sample]
    known = list(dict.fromkeys([*sampled, *(url_key(link.url) for page in sample for link in links_of(page))]))
    shapes = dict(zip(known, shapes_of(known), strict=True))
    in_all, in_sample = Counter(shapes.values()), Counter(shapes[key] for key in sampled)
    return {key: in_all[shapes[key]] / in_sample[shapes[key]] for key in sampled}


def _by_template(pages: list[Page]) -> list[list[Page]]:
    """Group the pages. The start page's group is always among those returned."""
    skeletons, shapes = list(map(skeleton_of, pages)), shapes_of([page.url or "" for page in pages])
    groups = group_by_template(skeletons, shapes, weigh_features(skeletons, shapes))
    largest = sorted(groups, key=lambda group: (0 in group, len(group)), reverse=True)[:_MAX_TEMPLATES]
    return [[pages[at] for at in sorted(group)] for group in largest]
