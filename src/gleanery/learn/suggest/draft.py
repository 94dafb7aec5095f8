"""Drafts a schema for pages of one template: fields are proposed, and those that the learner then finds are kept."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import mode
from typing import NamedTuple

from gleanery.heap import without_garbage_collection
from gleanery.learn.align.choose_pages import choose_pages, spread
from gleanery.learn.align.outline import Outline
from gleanery.learn.features.sample import language_of
from gleanery.learn.learner import learn_recipe
from gleanery.learn.normalise import plain
from gleanery.learn.records.blocks import BlockKind, boxes_in, text_in
from gleanery.learn.suggest.fields import fields_of_pages
from gleanery.learn.suggest.lists import fields_of_list, main_list
from gleanery.learn.suggest.names import TITLE, Proposals, has_meaning
from gleanery.learn.vocabulary import meanings_of
from gleanery.page import Page
from gleanery.recipe import Recipe
from gleanery.recipe.extractor import Extractor
from gleanery.schema import Field, Schema
from gleanery.schema.sources import DEFAULT_NAME

_MAX_PAGES = 6
_MAX_LIST_PAGES = 3
_ENOUGH_PAGES = 4
_MIN_FILLED = 0.25
_LONGEST_FACT = 40
_RICHEST = 8
_PRICE_WEIGHT = _DECLARED_WEIGHT = 5
_IMAGE = Field(name="image", type="image")
_LINK = Field(name="link", type="url")
_NOT_THE_RECORD = {"WebSite", "WebPage", "Organization", "BreadcrumbList", "ImageObject", "ItemList", "CollectionPage"}
# Any article has these, so they say little for a kind of page.
_OF_ANY_ARTICLE = {"title", "description", "body", "author", "published", "updated", "category", "tag", "image"}


@dataclass(frozen=True, eq=False)
class Proposal:
    """What pages seem to hold, before the learner has been asked."""

    pages: Sequence[Page]
    sample: Sequence[Page]
    """The few of them that were looked at."""
    fields: dict[str, Field]
    per_page: float
    """How many records a page lists, or 0 if it shows one."""
    seen: Mapping[str, Sequence[str]]
    """The texts that each field was proposed for."""
    links: Mapping[str, str]
    """Where the listed records lead, each with its block's text."""
    otherwise: "Proposal | None" = None
    """The same pages as one record each, in case no text of the list can be read."""

    @property
    def richness(self) -> float:
        """How much a record says."""
        # On one or two pages, any heading passes for a label.
        trust = 1 if self.per_page else min(1, len(self.pages) / _ENOUGH_PAGES)
        # An article declares itself as readily as a product does, but says nothing by it.
        kind = None if self.per_page else _declared_kind(self.pages[0])
        declared = _DECLARED_WEIGHT if kind and not kind.endswith(("article", "blogposting", "page")) else 0
        return math.log1p(min(trust * _weight_of(self.fields, self.seen), _RICHEST) + declared)


class Draft(NamedTuple):
    recipe: Recipe
    samples: dict[str, str]
    """A value of each field, as a page shows it."""


def propose(pages: Sequence[Page]) -> Proposal | None:
    """Return None if the pages show no list, no headline and no labelled value."""
    chosen = choose_pages(spread(pages, _MAX_PAGES))
    # A page that was never translated would add each field again, under its other label.
    declared = mode(page.declared_language for page in chosen)
    chosen = [page for page in chosen if page.declared_language == declared]
    with without_garbage_collection():
        language, outlines = language_of(chosen), list(map(Outline, chosen))
        own = fields_of_pages(outlines, language)
        fields = {TITLE.name: TITLE} | _with_usual(own.fields, [_IMAGE])
        single = Proposal(pages, chosen, fields, 0, own.seen, {}) if own.fields else None
        found = main_list(outlines := outlines[:_MAX_LIST_PAGES], language)
        if found and found.score >= _score_needed(own, chosen):
            listed, links = fields_of_list(found.kind, outlines, language), _links_of(found.kind, outlines)
            if listed.fields and len(listed.fields) + bool(links) > 1:
                fields = _with_usual(listed.fields, [_IMAGE, _LINK] if links else [_IMAGE])
                per_page = len(found.kind.all) / len(outlines)
                return Proposal(pages, chosen[:_MAX_LIST_PAGES], fields, per_page, listed.seen, links, single)
    return single


def draft_of(proposal: Proposal) -> Draft | None:
    """Learn the proposed fields, and keep those that read what they were proposed for. Return None if none does."""
    pages = proposal.sample
    kind = None if proposal.per_page else _declared_kind(pages[0])
    schema = Schema(name=kind or DEFAULT_NAME, fields=proposal.fields)
    recipe = learn_recipe(pages, schema, is_list=bool(proposal.per_page))
    shown = [record.text for page in pages for record in Extractor(recipe).records(page)]
    columns: dict[tuple[str, ...], str] = {}
    for name, field in schema.fields.items():
        texts = tuple(_as_text(each.get(name, "")) for each in shown)
        if _is_read_well(field, texts, proposal.seen.get(name, ())):
            columns.setdefault(texts, name)
    samples = {name: next(filter(None, texts)) for texts, name in columns.items()}
    if not samples.keys() - {_IMAGE.name, _LINK.name}:
        return draft_of(proposal.otherwise) if proposal.otherwise else None
    schema = schema.model_copy(update={"fields": {name: schema.fields[name] for name in samples}})
    return Draft(replace(recipe, schema=schema), samples)


def with_card_fields(draft: Draft, cards: Draft) -> tuple[Schema, dict[str, str]]:
    """Add what only the records' cards in a list show, since a harvest joins each card to its page."""
    own = draft.recipe.schema
    types = {field.type for field in own.fields.values()} - {"text"}
    more = {
        name: field
        for name, field in cards.recipe.schema.fields.items()
        if name != _LINK.name and meanings_of(name) and field.type not in types and not has_meaning(own.fields, name)
    }
    if len(cards.samples.get("description", "")) <= _LONGEST_FACT:  # it may be any other text of the card
        more.pop("description", None)
    samples = draft.samples | {name: cards.samples[name] for name in more}
    return own.model_copy(update={"fields": own.fields | more}), samples


def _is_read_well(field: Field, texts: Sequence[str], seen: Sequence[str]) -> bool:
    given = [*filter(None, map(_letters, texts))]
    if len(given) <= _MIN_FILLED * len(texts):
        return False
    if field.type == "image":  # one picture for all is a placeholder
        return len(given) < _ENOUGH_PAGES or len(set(given)) > 1
    if not seen or field.name in (TITLE.name, "description"):
        return True
    return any(text in other or other in text for other in filter(None, map(_letters, seen)) for text in given)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", plain(text))


def _with_usual(fields: dict[str, Field], usual: list[Field]) -> dict[str, Field]:
    return fields | {field.name: field for field in usual if field.name not in fields}


def _links_of(kind: BlockKind, outlines: Sequence[Outline]) -> dict[str, str]:
    return {
        url: text_in(block)
        for at, block in kind.all
        for box in (*boxes_in(block), *block[0].upwards())
        if box.tag == "a" and "href" in box.attributes and (url := outlines[at].page.absolute(box.attributes["href"]))
    }


def _score_needed(own: Proposals, pages: Sequence[Page]) -> float:
    """The more that pages say of one thing each, the surer the model must be that they are lists."""
    unopposed = -1.5 if len(pages) >= _ENOUGH_PAGES else -2.2
    return unopposed + 0.3 * min(_weight_of(own.fields, own.seen), 10) + 2.5 * bool(_declared_kind(pages[0]))


def _weight_of(fields: dict[str, Field], seen: Mapping[str, Sequence[str]]) -> float:
    """A price counts most, since what has one is what a site is for. Prose counts little, since any page has some."""

    def weight(field: Field) -> float:
        is_prose = not field.many and len(next(iter(seen.get(field.name, ())), "")) > _LONGEST_FACT
        is_common = is_prose or field is _LINK or not _OF_ANY_ARTICLE.isdisjoint(meanings_of(field.name))
        return _PRICE_WEIGHT if field.type == "money" else 0.3 if is_common else 1

    return sum(map(weight, fields.values()))


def _as_text(text: str | list[str]) -> str:
    return " ".join((", ".join(text) if isinstance(text, list) else text).split())


def _declared_kind(page: Page) -> str | None:
    """Return the kind of thing that the page's JSON-LD says that its headline names."""
    headlines = plain(" ".join(heading.text for heading in page.document.select("h1")))
    for kind, things in page.embedded.json_ld.items():
        name = plain(str(things[0].get("headline") or things[0].get("name") or ""))
        if kind.isalpha() and kind not in _NOT_THE_RECORD and name and name in headlines:
            return kind.lower()
    return None
