"""Drafts a schema for pages of one template: fields are proposed, and those that the learner then finds are kept."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from gleanery.learn.align.choose_pages import choose_pages, spread
from gleanery.learn.align.outline import Outline, align
from gleanery.learn.features.sample import language_of
from gleanery.learn.learner import learn_recipe
from gleanery.learn.normalise import plain
from gleanery.learn.records.blocks import BlockKind, boxes_in
from gleanery.learn.suggest.fields import IMAGE, fields_of_pages
from gleanery.learn.suggest.lists import fields_of_list, main_list
from gleanery.learn.vocabulary import meanings_of
from gleanery.page import Page
from gleanery.recipe import Recipe
from gleanery.recipe.extractor import Extractor
from gleanery.schema import Field, Schema
from gleanery.schema.sources import DEFAULT_NAME

_MAX_PAGES = 8
_MAX_LIST_PAGES = 3
_ENOUGH_PAGES = 4
_RICHEST = 8
_PRICE_WEIGHT = 5
_LINK = Field(name="link", type="url")
_NOT_THE_RECORD = {"WebSite", "WebPage", "Organization", "BreadcrumbList", "ImageObject", "ItemList", "CollectionPage"}
# Any article has these, so they say little for a kind of page.
_OF_ANY_ARTICLE = {"title", "description", "body", "author", "published", "updated", "category", "tag", "image"}


@dataclass(frozen=True)
class Proposal:
    """What pages seem to hold, before the learner has been asked."""

    pages: Sequence[Page]
    fields: dict[str, Field]
    per_page: float
    """How many records a page lists, or 0 if it shows one."""
    links: frozenset[str] = frozenset()
    """Where the listed records lead."""

    @property
    def richness(self) -> float:
        """How much a record says."""
        # On one or two pages, any heading passes for a label.
        trust = 1 if self.per_page else min(1, len(self.pages) / _ENOUGH_PAGES)
        return math.log1p(min(trust * _weight_of(self.fields), _RICHEST))


class Draft(NamedTuple):
    recipe: Recipe
    samples: dict[str, str]
    """A value of each field, as a page shows it."""


def propose(pages: Sequence[Page]) -> Proposal | None:
    """Return None if the pages show no list, no headline and no labelled value."""
    chosen = choose_pages(spread(pages, _MAX_PAGES))
    language, outlines = language_of(chosen), list(map(Outline, chosen))
    own = fields_of_pages(outlines, language)
    align(outlines := outlines[:_MAX_LIST_PAGES])
    found = main_list(outlines)
    if found and found.dominance >= _dominance_needed(own, chosen[0]):
        listed, links = fields_of_list(found.kind, outlines, language), _links_of(found.kind, outlines)
        if len(listed) + bool(links) > 1:
            return Proposal(
                pages,
                _with_usual(listed, [IMAGE, _LINK] if links else [IMAGE]),
                len(found.kind.all) / len(outlines),
                links,
            )
    return Proposal(pages, _with_usual(own, [IMAGE]), 0) if own else None


def draft_of(proposal: Proposal) -> Draft | None:
    """Learn the proposed fields, and keep those that give a value. Return None if none does."""
    pages = spread(proposal.pages, _MAX_LIST_PAGES if proposal.per_page else _MAX_PAGES)
    kind = None if proposal.per_page else _declared_kind(pages[0])
    schema = Schema(name=kind or DEFAULT_NAME, fields=proposal.fields)
    recipe = learn_recipe(pages, schema, is_list=bool(proposal.per_page))
    shown = [record.text for page in pages for record in Extractor(recipe).records(page)]
    samples = {name: text for name in schema.fields if (text := _first_text(name, shown))}
    if not samples:
        return None
    schema = schema.model_copy(update={"fields": {name: schema.fields[name] for name in samples}})
    return Draft(replace(recipe, schema=schema), samples)


def _with_usual(fields: dict[str, Field], usual: list[Field]) -> dict[str, Field]:
    return fields | {field.name: field for field in usual if field.name not in fields}


def _links_of(kind: BlockKind, outlines: Sequence[Outline]) -> frozenset[str]:
    found = (
        outlines[at].page.absolute(box.attributes["href"])
        for at, block in kind.all
        for box in boxes_in(block)
        if box.tag == "a" and "href" in box.attributes
    )
    return frozenset(filter(None, found))


def _dominance_needed(own: dict[str, Field], page: Page) -> float:
    """The more that a page says of one thing, the more of the page a list must take up."""
    return 0.2 + 0.03 * min(_weight_of(own), 10) + 0.4 * bool(_declared_kind(page))


def _weight_of(fields: dict[str, Field]) -> float:
    """A price counts most, since what has one is what a site is for."""
    return sum(
        _PRICE_WEIGHT if field.type == "money" else 0.3 if _OF_ANY_ARTICLE.intersection(meanings_of(name)) else 1
        for name, field in fields.items()
    )


def _first_text(name: str, shown: list[dict[str, Any]]) -> str:
    text = next((texts[name] for texts in shown if name in texts), "")
    return " ".join((", ".join(text) if isinstance(text, list) else text).split())


def _declared_kind(page: Page) -> str | None:
    """Return the kind of thing that the page's JSON-LD says that its headline names."""
    headlines = plain(" ".join(heading.text for heading in page.document.select("h1")))
    for kind, things in page.embedded.json_ld.items():
        name = plain(str(things[0].get("headline") or things[0].get("name") or ""))
        if kind.isalpha() and kind not in _NOT_THE_RECORD and name and name in headlines:
            return kind.lower()
    return None
