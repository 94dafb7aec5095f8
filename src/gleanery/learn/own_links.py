"""Finds the link from a listed record to its own page. It identifies the record, and leads to its other fields."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from gleanery.learn.normalise import plain_once
from gleanery.learn.trials import is_prose
from gleanery.page import Page
from gleanery.page.urls import host_of, is_page_path, url_key
from gleanery.recipe import Recipe, Record, Rule
from gleanery.recipe.extractor import Extractor
from gleanery.schema import Field, Schema
from gleanery.schema.layout import PAGE

_MIN_LINKED = 0.4
_MIN_DISTINCT = 0.9
_MARGIN = 0.1
_PROSE_MARGIN = 0.5
_MORE_THAN_A_GUESS = 0.7
_FEWEST_PAIRS, _MOST = 3, 0.6
_LONG_PART = 6  # characters


def with_own_link(schema: Schema, pages: Sequence[Page], learn: Callable[[Schema], Recipe]) -> Recipe:
    """Learn the list, with a rule for the link if its records have one. A field of the schema may be that link."""
    asked = [name for name, field in schema.fields.items() if field.type == "url" and not field.many]
    if asked:
        recipe = learn(schema)
        if name := next((name for name in asked if _identifies(recipe, name, pages)), None):
            return _copied(recipe, name, schema)
    name = next(name for name in ("link", "url", "own link", PAGE) if name not in schema.fields)
    wider = learn(schema.model_copy(update={"fields": {**schema.fields, name: Field(name=name, type="url")}}))
    if _identifies(wider, name, pages):
        return _copied(wider, name, schema)
    # A list that was asked for a link and has none seems less likely than it is.
    return recipe if asked else learn(schema)


def better_than_cards(rules: dict[str, Rule], recipe: Recipe) -> dict[str, Rule]:
    """Return the rules for the records' own pages, with a blank for each field that the list shows more surely."""

    def is_better(name: str, rule: Rule) -> bool:
        card = recipe.fields.get(name, Rule())
        if rule.pinned or card.is_blank:
            return True
        # A card often has only the start of a long text.
        margin = _PROSE_MARGIN if is_prose(recipe.schema.fields[name], recipe.schema) else _MARGIN
        return not card.pinned and (rule.confidence or 0) >= (card.confidence or 0) - margin

    return {name: rule if is_better(name, rule) else Rule() for name, rule in rules.items()}


def without_mix_ups(rules: dict[str, Rule], pairs: Sequence[tuple[Record, Record]], recipe: Recipe) -> dict[str, Rule]:
    """Blank each rule for the own pages that reads what the cards surely show as another field.

    A talk's page may have its speaker as the headline. Each pair is a card's record and that of its own page.
    """
    sure = [name for name, rule in recipe.fields.items() if (rule.confidence or 1) >= _MORE_THAN_A_GUESS]

    def is_mixed_up(name: str) -> bool:
        both = [(card.text, own.text[name]) for card, own in pairs if name in card.text and name in own.text]
        mixed = sum(
            not _overlap(text, card[name]) and any(_overlap(text, card.get(other)) for other in sure)
            for card, text in both
        )
        return mixed >= max(_FEWEST_PAIRS, _MOST * len(both))

    return {
        name: Rule() if name in sure and not rule.pinned and is_mixed_up(name) else rule for name, rule in rules.items()
    }


def _overlap(one: object, other: object) -> bool:
    """Whether one text is the other, or a long part of it."""
    if not (isinstance(one, str) and isinstance(other, str)):
        return False
    short, long = sorted((plain_once(text.rstrip(".… ")) for text in (one, other)), key=len)
    return short == long or (len(short) >= _LONG_PART and short in long)


def is_overruled(card: Rule, page: Rule) -> bool:
    """Whether the cards' rule is a guess, and the records' own pages have a surer one."""
    is_guess = not (card.is_blank or card.pinned or card.label) and (card.confidence or 1) < _MORE_THAN_A_GUESS
    return is_guess and not page.is_blank and (page.confidence or 1) > (card.confidence or 1)


def without_overruled(recipe: Recipe) -> Recipe:
    """Leave out the cards' guesses, which would fill in a field wherever a record's own page has none."""
    own = recipe.linked.get(PAGE, {})

    def kept(rules: dict[str, Rule]) -> dict[str, Rule]:
        return {name: Rule() if is_overruled(rule, own.get(name, Rule())) else rule for name, rule in rules.items()}

    return _with_rules(recipe, kept)


def _identifies(recipe: Recipe, name: str, pages: Sequence[Page]) -> bool:
    extractor = Extractor(recipe)
    by_page = [extractor.records(page) for page in pages]
    linked = [[record for record in records if _leads_to_a_page(record, name)] for records in by_page]
    if not any(linked) or sum(map(len, linked)) < _MIN_LINKED * sum(map(len, by_page)):
        return False
    # Page by page, since a grid and a list may show one record with other fields.
    links = sum(len({url_key(record.data[name]) for record in records}) for records in linked)
    return links >= _MIN_DISTINCT * sum(len({repr(record.data) for record in records}) for records in linked)


def _leads_to_a_page(record: Record, name: str) -> bool:
    link, here = record.data.get(name), record.url
    if not link or not here or host_of(link) != host_of(here) or url_key(link) == url_key(here):
        return False
    return is_page_path(urlsplit(link).path)


def _copied(recipe: Recipe, link: str, schema: Schema) -> Recipe:
    """Return the recipe for `schema`, with the rule of the field `link` as the own link."""

    def rules_of(rules: dict[str, Rule]) -> dict[str, Rule]:
        own = {PAGE: rules[link]} if link in rules else {}
        return {name: rule for name, rule in rules.items() if name in schema.fields} | own

    return replace(_with_rules(recipe, rules_of), schema=schema)


def _with_rules(recipe: Recipe, change: Callable[[dict[str, Rule]], dict[str, Rule]]) -> Recipe:
    """Change the fields' rules in each of the list's layouts."""
    records = recipe.records
    if records:
        layouts = tuple(other.model_copy(update={"fields": change(other.fields)}) for other in records.alternatives)
        records = records.model_copy(update={"alternatives": layouts})
    return replace(recipe, fields=change(recipe.fields), records=records)
