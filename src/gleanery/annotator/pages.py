"""The pages that a site is annotated on, and the marks that it starts with."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable
from functools import partial
from itertools import islice
from typing import NamedTuple

from gleanery.annotator.marks.draft import Draft, Saved
from gleanery.annotator.marks.matches import by_doubt, rules_of
from gleanery.annotator.marks.merge import merged
from gleanery.annotator.marks.model import ROOT, Mark, Marks
from gleanery.annotator.marks.node_paths import MarkablePage
from gleanery.annotator.marks.schema import marks_of
from gleanery.errors import InputError, NotFound
from gleanery.explore.survey.from_one_page import verdict_for
from gleanery.explore.survey.survey import Verdict
from gleanery.explore.urls.shapes import shapes_of
from gleanery.learn.align.choose_pages import choose_pages
from gleanery.page import Page
from gleanery.page.decoding import is_html
from gleanery.page.tree import Element
from gleanery.project.site import Site
from gleanery.project.stored_site import StoredSite
from gleanery.recipe import Rule
from gleanery.recipe.model import shaped
from gleanery.recipe.selecting import record_starts
from gleanery.schema import Schema, schema_to_data
from gleanery.store.assets import asset_at
from gleanery.store.keys import digest_of, key_of
from gleanery.store.pages import listed_pages, pages_at
from gleanery.store.queue import page_keys

_SAMPLE, _CHOSEN_FROM = 12, 60
_MAX_LISTED, _MAX_SORTED = 50, 5000
_COMPARED, _OF_ITS_SHAPE, _OF_EACH_SHAPE = 150, 40, 10
_KEPT_PARSED = 64
_NEW_NAME = "item"

_parsed: OrderedDict[Hashable, MarkablePage] = OrderedDict()
_parsed_lock = threading.Lock()


class PageChoice(NamedTuple):
    url: str
    title: str
    pattern: str
    """The shape of its address."""
    alike: int
    """How many of the listed pages have that shape."""


class Merged(NamedTuple):
    marks: Marks
    saved: Marks
    notices: list[str]


def has_targets(site: Site) -> bool:
    """Whether it is known which pages hold the records of the site's schema."""
    return bool(site.schema and site.recipe and site.state.sample and site.recipe.schema.name == site.schema.name)


def page_choices(site: Site, words: str = "") -> list[PageChoice]:
    """Targets; or where there are none yet, and no words are given, one page of each shape, the commonest first."""
    is_known = has_targets(site)
    with site.database.reading() as connection:
        limit = _MAX_LISTED if is_known else _MAX_SORTED
        listed = listed_pages(connection, site.id, "target" if is_known else None, limit, words)
    shapes = [shape[shape.index("/") :] for shape in shapes_of([page.url for page in listed])]
    counts = Counter(shapes)
    choices = [PageChoice(*page, shape, counts[shape]) for page, shape in zip(listed, shapes, strict=True)]
    if not is_known and not words.strip():
        choices = list({choice.pattern: choice for choice in reversed(choices)}.values())
    return sorted(choices, key=lambda choice: (-choice.alike, choice.url))[:_MAX_LISTED]


def page_at(site: StoredSite, url: str) -> MarkablePage | None:
    """A stored page, or one that was fetched for the annotator. It may be known by an address that redirects to it."""
    with site.database.reading() as connection:
        key = page_keys(connection, site.id, [key_of(url)]).get(key_of(url), key_of(url))
        if stored := pages_at(connection, site.id, [key]).get(key):
            return _kept((stored.facts.url, stored.facts.content_hash), stored.page)
        asset = asset_at(connection, site.id, url)
    if asset and asset.body and is_html(asset.body, asset.content_type):
        return _kept(
            (asset.url, asset.fetched_at), partial(Page, asset.body, asset.url, content_type=asset.content_type)
        )
    return None


def shown_page(site: StoredSite, url: str) -> MarkablePage:
    if (page := page_at(site, url)) is None:
        raise NotFound(f"{site.name} has no stored page at {url}.")
    return page


def starting_marks(site: Site, url: str | None = None) -> Marks:
    """What the recipe has, least certain first. A site with no targets yet takes the pages like the one at `url`."""
    if has_targets(site):
        pages = list(islice(site.target_pages(), _CHOSEN_FROM))
        urls = [page.url or "" for page in dict.fromkeys([*choose_pages(pages, count=_SAMPLE), *pages])][:_SAMPLE]
    elif url:
        urls = pages_like(site, url).targets[:_SAMPLE]
    else:
        raise InputError(f"{site.name} has no recipe yet. Choose a page that shows what you want to collect.")
    if not urls:
        raise InputError(
            f"No stored page of {site.name} holds a record. Check the patterns under `pages` in its recipe."
        )
    is_list = bool(site.recipe and site.recipe.is_list)
    schema = shaped(site.schema, is_list=True) if site.schema and is_list else site.schema
    found = marks_of(schema) if schema else [Mark(id=ROOT, name=_NEW_NAME, kind="node")]
    marks = Marks(marks=tuple(found), pages=tuple(urls), based_on=_schema_digest(site.schema))
    draft = draft_of(site, marks)
    rules = {id: rule for kind in reversed(draft.kinds.values()) for id, rule in rules_of(draft, kind).items()}
    for kind in draft.kinds.values():
        rules |= {id: rule for id, rule in rules_of(draft, kind).items() if rules[id].is_blank}
    return marks.model_copy(update={"marks": tuple(marks[id] for id in by_doubt(rules))})


def merge_marks(site: Site, base: Marks, marks: Marks) -> Merged | None:
    """Lay the changes from `base` to `marks` over the site's present schema. None if that has not changed."""
    if marks.based_on == _schema_digest(site.schema):
        return None
    saved = starting_marks(site, next(iter(marks.pages), None))
    laid_over, notices = merged(base, marks, saved, site.schema)
    return Merged(draft_of(site, laid_over).marks, saved, notices)


def draft_of(site: Site, marks: Marks) -> Draft:
    if marks.based_on != _schema_digest(site.schema):
        raise InputError(f"The schema of {site.name} has changed since these marks were made.")
    if site.schema and marks.root.name != site.schema.name:
        raise InputError(f'The table "{site.schema.name}" keeps its name. Change that in the schema\'s file.')
    is_ours = site.schema and site.recipe and site.recipe.schema.name == site.schema.name
    pages: dict[str, MarkablePage | None] = {}

    def load(url: str) -> MarkablePage | None:
        if url not in pages:
            pages[url] = page_at(site, url)
        return pages[url]

    return Draft(marks, Saved(site.schema, site.recipe if is_ours else None), load)


def pages_like(site: StoredSite, url: str, records: Rule | None = None) -> Verdict:
    """Judged on some pages of each shape of address. With a list's rule, pages that have that list count too."""
    picked = shown_page(site, url)
    with site.database.reading() as connection:
        urls = [picked.url or "", *(page.url for page in listed_pages(connection, site.id, None, _MAX_SORTED))]
        shapes, seen, places = shapes_of(urls), Counter[str](), {}
        for other, shape in zip(urls, shapes, strict=True):
            seen[shape] += 1
            places[key_of(other)] = seen[shape] / (_OF_ITS_SHAPE if shape == shapes[0] else _OF_EACH_SHAPE)
        keys = sorted(places, key=places.__getitem__)[:_COMPARED]
        stored = pages_at(connection, site.id, keys)
    others = [stored[key].page() for key in keys if key in stored]
    if not records:
        return verdict_for(picked, others)
    own = _places_of(records, picked)
    return verdict_for(picked, others, lambda page: bool(found := _places_of(records, page)) and found <= own)


def _places_of(records: Rule, page: Page) -> set[tuple[str, ...]]:
    """Give the blocks around the records, by tag and class. A loose rule finds menus too, but elsewhere."""
    starts = record_starts(records, page.document) if records.xpath else []
    chains = ([block for block in start.ancestors if isinstance(block, Element)] for start in starts)
    return {
        tuple(f"{block.tag}.{block.attr('class') or ''}" for block in chain if block.tag not in ("html", "body"))
        for chain in chains
    }


def _schema_digest(schema: Schema | None) -> str:
    return digest_of(repr(schema_to_data(schema)).encode()) if schema else ""


def _kept(key: Hashable, read: Callable[[], Page]) -> MarkablePage:
    with _parsed_lock:
        page = _parsed[key] = _parsed.pop(key) if key in _parsed else MarkablePage.of(read())
        if len(_parsed) > _KEPT_PARSED:
            _parsed.popitem(last=False)
        return page
