"""A trial is a recipe run on its sample. It says how much of the schema was really read, whatever the shape."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from gleanery.learn.meaning.types import likely_type
from gleanery.learn.normalise import plain_once
from gleanery.learn.vocabulary import meanings_of, words_of
from gleanery.page import Page
from gleanery.page.text import text_of
from gleanery.recipe import Recipe, Record, Rule
from gleanery.recipe.extractor import Extractor
from gleanery.recipe.rule import WHOLE_URL
from gleanery.recipe.selecting import places_at, record_nodes, record_starts
from gleanery.schema import Field, Schema

Found = Mapping[str, float]
"""For each field, the expected share of records that get its right value."""

# Pages of any kind have a title and some prose, so to find those says little about the kind.
_COMMON = {
    "title": 0.0,
    "description": 0.2,
    "body": 0.2,
    "image": 0.0,
    "website": 0.3,
    "category": 0.4,
    "tag": 0.5,
    "published": 0.6,
    "author": 0.6,
}
_TELLING = 0.35
_SURE = 0.8
_SMALL_PART = 0.6
_MAX_BLOCKS = 20
_MIN_WEIGHT = 0.4
_BASE_WEIGHT = 0.15
_LIST_MARGIN = 0.85  # the headline of a list's page passes for a title, so a list need not be quite as complete
_MIN_LISTING = 0.5
_POOR_LIST = 0.7
_AROUND_THE_CONTENT = ":is(nav, footer):not(nav *, footer *)"


@dataclass(frozen=True, eq=False)
class Trial:
    recipe: Recipe
    records: list[list[Record]]
    """Those of each page."""
    found: Found
    blocks: Sequence[list[str]] = ()
    """Of a list: for each page, the text of each record's block."""
    texts: Sequence[str] = ()
    """Of a list: each page's text."""
    borrowed: Found | None = None
    """Of one record a page: for each field, how often its value is only that of an item in a list."""

    paths: Sequence[Mapping[str, str]] = ()
    """Of one record a page: for each page, the XPath of each field's element."""
    starts: Sequence[tuple[str, ...]] = ()
    """Of a list: for each page, how the XPaths within its first blocks start."""

    def trust(self, name: str) -> float:
        return 1 - self.borrowed[name] if self.borrowed else 1.0

    @cached_property
    def completeness(self) -> float:
        return completeness(self.recipe.schema, self.found)

    @cached_property
    def listing(self) -> float:
        """How far the pages are lists: by the number of their records, and the share of their text that those take."""
        shares = [
            (1 - 1 / len(blocks)) * min(1.0, _MIN_LISTING + sum(map(len, blocks)) / max(1, len(text)))
            for blocks, text in zip(self.blocks, self.texts, strict=True)
            if blocks
        ]
        return max(shares, default=0.0)

    def apart_from(self, listed: Trial) -> Trial:
        """Discount the values that a reading of one record a page only takes from a list on the same pages."""
        borrowed = dict.fromkeys(self.found, 0.0)
        pages = zip(self.records, listed.blocks, listed.texts, self.paths, listed.starts, strict=False)
        pairs = [page for page in pages if page[0] and page[1]]
        for (own, *_), blocks, whole, paths, starts in pairs:
            texts = {name: plain_once(shown) for name, shown in own.text.items() if isinstance(shown, str)}
            only_listed = [
                name for name, text in texts.items() if whole.count(text) <= sum(block.count(text) for block in blocks)
            ]
            from_one = max(([name for name in only_listed if texts[name] in block] for block in blocks), key=len)
            from_all = [name for name, shown in own.text.items() if _is_gathered(shown, blocks)]
            within = [name for name, path in paths.items() if f"{path}/".startswith(starts)]
            taken = {*from_one, *from_all, *within}
            # With nothing of its own but a heading, a page of two such blocks is a list as surely as one of twenty.
            has_only_heading = len(own.text.keys() - taken) <= 1 < len(taken) and len(blocks) > 1
            for name in taken:
                borrowed[name] += (1 if has_only_heading else 1 - 1 / len(blocks)) / len(pairs)
        # A page's label table passes for a poor list.
        trust = min(1.0, listed.completeness / max(self.completeness, 0.01) / _POOR_LIST) ** 2
        borrowed = {name: trust * share for name, share in borrowed.items()}
        return replace(
            self, found={name: self.found[name] * (1 - borrowed[name]) for name in borrowed}, borrowed=borrowed
        )


def _is_gathered(shown: object, blocks: list[str]) -> bool:
    """Whether a field's many values are a small part of each of most blocks, as all the authors of a list are."""
    items = {plain_once(item) for item in shown if isinstance(item, str)} if isinstance(shown, list) else set()
    shares = [sum(len(item) for item in items if item in block) / max(1, len(block)) for block in blocks[:_MAX_BLOCKS]]
    return len(items) > 2 and 2 * sum(0 < share < _SMALL_PART for share in shares) > len(shares) > 2


def run_trial(recipe: Recipe, pages: Sequence[Page]) -> Trial:
    records = list(map(Extractor(recipe).records, pages))
    read = [record for on_page in records for record in on_page]
    if not recipe.is_list:
        return Trial(
            recipe, records, found_in(recipe, read, len(pages)), paths=[_paths_on(page, recipe) for page in pages]
        )
    # A list's template may also serve pages with no list, so only the records are counted.
    lists = [(page, _lists_on(page, recipe) if on_page else []) for page, on_page in zip(pages, records, strict=True)]
    nodes = [[node for rule in rules for node in record_nodes(rule, page.document)] for page, rules in lists]
    starts = [[node for rule in rules for node in record_starts(rule, page.document)] for page, rules in lists]
    return Trial(
        recipe,
        records,
        found_in(recipe, read, len(read)),
        blocks=[[plain_once(text_of(node)) for node in on_page] for on_page in nodes],
        texts=[*map(_text_on, pages)],
        starts=[tuple(f"{start.xpath_path()}/" for start in on_page[:_MAX_BLOCKS]) for on_page in starts],
    )


def _lists_on(page: Page, recipe: Recipe) -> list[Rule]:
    layouts = (recipe.records, *recipe.records.alternatives) if recipe.records else ()
    present = [layout for layout in layouts if layout.xpath and record_starts(layout, page.document)]
    return present[:1] + [layout for layout in present[1:] if layout.also]


def _paths_on(page: Page, recipe: Recipe) -> dict[str, str]:
    rules = ((name, rule) for name, rule in recipe.fields.items() if rule.xpath and not rule.fields)
    firsts = ((name, next(places_at(rule, page, page.document), None)) for name, rule in rules)
    return {name: place.element.xpath_path() for name, place in firsts if place and place.element}


def _text_on(page: Page) -> str:
    """Return the page's text, without its menus and footers."""
    text = plain_once(text_of(page.document.select_one("body") or page.document))
    for part in page.document.select(_AROUND_THE_CONTENT):
        text = text.replace(plain_once(text_of(part)), "", 1)
    return text


def found_in(recipe: Recipe, records: Sequence[Record], expected: int) -> Found:
    """Weigh each rule's confidence by the share of the `expected` records that it gave a value."""
    is_right_list = 1.0
    if recipe.records:
        # Each telling field that is sure of its column speaks for the list too.
        rules = (recipe.fields.get(name) for name in telling_fields(recipe.schema))
        sure = sum(rule is not None and (rule.confidence or 0) >= _SURE for rule in rules)
        is_right_list = _confidence(recipe.records.confidence) ** (1 / max(1, sure))
    # Any page has an address, so to give that shows nothing.
    confidences = {name: rule.confidence for name, rule in recipe.fields.items() if rule.url != WHOLE_URL}
    return {
        name: is_right_list
        * _confidence(confidences.get(name, 0))
        * sum(name in record.text for record in records)
        / max(1, expected)
        for name in recipe.schema.fields
    }


def completeness(schema: Schema, found: Found) -> float:
    """Return the expected share of a record's values that are right, with the telling fields counting most."""
    weights = {name: max(_MIN_WEIGHT, telling(field, schema)) for name, field in schema.fields.items()}
    return sum(weight * found.get(name, 0) for name, weight in weights.items()) / sum(weights.values())


def share_of(schema: Schema, found: Found, usual: Found) -> float:
    """Return how much of what is `usual` was found, by the fields that tell the schema's records from others."""
    weights = {name: telling(field, schema) + _BASE_WEIGHT for name, field in schema.fields.items()}
    wanted = sum(weight * usual.get(name, 0) for name, weight in weights.items())
    shared = sum(weight * min(found.get(name, 0), usual.get(name, 0)) for name, weight in weights.items())
    return shared / wanted if wanted else 0.0


def telling(field: Field, schema: Schema) -> float:
    """Return how far finding this field shows that a page is of the schema's kind, from 0 to 1."""
    if (type := likely_type(field)) in ("image", "url") and not field.fields:
        return 0.0
    name = " ".join(word for word in words_of(field.name) if word not in words_of(schema.name)) or "name"
    usual = 0.7 if type in ("date", "year") else 1.0
    return min([usual, *(_COMMON.get(meaning, 1.0) for meaning in meanings_of(name))])


def telling_fields(schema: Schema) -> list[str]:
    return [name for name, field in schema.fields.items() if telling(field, schema) >= _TELLING]


def is_prose(field: Field, schema: Schema) -> bool:
    return field.type == "text" and 0 < telling(field, schema) <= _COMMON["description"]


def better_shape(single: Trial, listed: Trial) -> Trial:
    """Choose between one record a page and a list, both read from the same pages."""
    single = single.apart_from(listed)
    is_list = listed.listing * listed.completeness > _LIST_MARGIN * single.completeness
    return listed if is_list else single


def _confidence(stated: float | None) -> float:
    """A rule that a person wrote states none."""
    return 1.0 if stated is None else stated
