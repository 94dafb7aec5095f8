"""Learns a plainly typed field again as what its name implies, since the rankers know typed values best."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from gleanery import values
from gleanery.learn.examples.example import Example
from gleanery.learn.meaning.types import implied_type, may_be_link
from gleanery.learn.normalise import plain_once
from gleanery.learn.vocabulary import Vocabulary
from gleanery.page import Page
from gleanery.recipe import Recipe, Record, Rule
from gleanery.recipe.extractor import Extractor
from gleanery.recipe.holding import LINKS, holding
from gleanery.recipe.rule import HeldType
from gleanery.schema import Schema

_LIKELY, _SURE = 0.5, 0.8
_MOST = 0.8
_MARGIN = 0.1
_COMPARED = 24
_LONGEST_LEAD, _LONGEST_TAIL = 6, 20  # characters: "from", or a weekday; "incl. VAT"


def with_implied_types(
    plain: Recipe, pages: Sequence[Page], examples: Sequence[Example], learn: Callable[[Schema], Recipe]
) -> Recipe:
    """Learn again with the implied types of the fields that `plain` is unsure of, and keep what that finds."""
    implied = {name: type for name, field in plain.schema.fields.items() if (type := implied_type(field))}
    records = _records_of(plain, pages) if implied else []
    implied = {name: type for name, type in implied.items() if not _is_settled(plain, name, type, records, examples)}
    if not implied:
        return plain
    typed = learn(_retyped(plain.schema, implied))
    lists = {name for name, type in implied.items() if type == "list"}
    retyped = _records_of(typed, pages)
    missed = [name for name in implied if not _is_better(typed, plain, name, implied[name])]
    missed += [name for name in lists.difference(missed) if not _has_more(retyped, records, name)]
    # A date that all pages have alike is the site's, and no reason to give up "ca. 1890".
    alike = (name for name in implied.keys() - missed if _count(retyped, name) == 1 < _count(records, name))
    missed += [name for name in alike if (plain.fields[name].confidence or 0) >= _LIKELY]
    if len(missed) == len(implied):
        return plain
    rules = _holding(typed.fields, implied) | {name: Rule() for name in missed}
    if (typed.records and typed.records.xpath) == (plain.records and plain.records.xpath):
        kept = (name for name in missed if name in lists or (plain.fields[name].confidence or 0) >= _LIKELY)
        rules |= {name: plain.fields[name] for name in kept}
    if blocks := typed.records:
        layouts = (way.model_copy(update={"fields": _holding(way.fields, implied)}) for way in blocks.alternatives)
        blocks = blocks.model_copy(update={"alternatives": tuple(layouts)})
    return replace(typed, schema=plain.schema, fields=rules, records=blocks)


def as_sought(recipe: Recipe) -> Schema:
    """Return the schema with the types that the recipe's rules were learned for."""
    return _retyped(recipe.schema, {name: rule.holds for name, rule in recipe.fields.items() if rule.holds})


def _records_of(recipe: Recipe, pages: Sequence[Page]) -> list[Record]:
    return [record for on_page in map(Extractor(recipe).records, pages) for record in on_page]


def _retyped(schema: Schema, types: dict[str, HeldType]) -> Schema:
    fields = {name: holding(field, types[name]) if name in types else field for name, field in schema.fields.items()}
    return schema.model_copy(update={"fields": fields})


def _holding(rules: dict[str, Rule], types: dict[str, HeldType]) -> dict[str, Rule]:
    def marked(rule: Rule, type: HeldType) -> Rule:
        is_one_text = type == "list" and rule.delimiter and not rule.pattern  # it has the page's own separators
        own: dict[str, Any] = {"delimiter": None} if is_one_text else {"holds": type}
        return rule.model_copy(update=own | {"alternatives": tuple(marked(r, type) for r in rule.alternatives)})

    return {name: marked(r, types[name]) if name in types and not r.is_blank else r for name, r in rules.items()}


def _is_settled(recipe: Recipe, name: str, type: HeldType, records: list[Record], examples: Sequence[Example]) -> bool:
    """Tell whether a person or the page's own label has said what the value is, or it is of that type already."""
    rule, format = recipe.fields[name], values.Format(recipe.language)
    is_text = recipe.schema.fields[name].type == "text"
    texts = [str((record.data if is_text else record.text)[name]) for record in records if name in record.text]
    is_sure = (rule.confidence or 0) >= _SURE
    shown = [example.fields[name] for example in examples if name in example.fields]
    if rule.pinned or type == "list":  # a sure rule may yet read only the first item
        return rule.pinned or bool(shown)
    if shown:
        given = [str(value) for on_page in shown for value in on_page]
        if type in LINKS:
            return not given or not all(map(may_be_link, given))
        return not (is_text and given and all(_is_just(type, text, format) and text not in texts for text in given))
    if type in LINKS:
        return is_sure and all(text.startswith(("http://", "https://")) for text in texts)
    if is_text and _has_own_label(recipe, name) and not rule.side:  # all that stands under the label is the value
        return 2 * sum(bool(values.find(type, text, format)) for text in texts) > len(texts)
    return is_sure and sum(_is_just(type, text, format) for text in texts) >= _MOST * len(texts)


def _is_better(typed: Recipe, plain: Recipe, name: str, type: HeldType) -> bool:
    """A page that says "When: Monday" or "Cover: Paperback" means that, though it has a date and a picture too."""
    new, old = (recipe.fields[name].confidence or 0 for recipe in (typed, plain))
    if type == "list" and not typed.fields[name].is_blank:
        return new >= min(_LIKELY, old - _MARGIN)
    if typed.fields[name].is_blank or not _has_own_label(plain, name):
        return not typed.fields[name].is_blank
    is_any_picture = type == "image" and old >= _SURE and not _has_own_label(typed, name)
    return not is_any_picture and new >= old - _MARGIN


def _count(records: list[Record], name: str) -> int:
    """Return how many different texts the field has."""
    return len({str(record.text[name]) for record in records if name in record.text})


def _has_more(listed: list[Record], records: list[Record], name: str) -> bool:
    """Tell whether the lists have several items, and the plain texts mostly lack some of them."""
    lists = [items for record in listed if len(items := record.data[name]) > 1]
    texts = [plain_once(record.data[name] or "") for record in records]
    whole = sum(any(all(plain_once(item) in text for item in items) for text in texts) for items in lists[:_COMPARED])
    return 2 * whole < len(lists[:_COMPARED])


def _has_own_label(recipe: Recipe, name: str) -> bool:
    """A rule's label may also be a neighbour's, by which it only finds its way."""
    label, schema = recipe.fields[name].label, recipe.schema
    vocabulary = Vocabulary.of([schema.fields[name]], schema.name, recipe.language)
    return label is not None and bool(vocabulary.strongest(label) >= _LIKELY)


def _is_just(type: HeldType, text: str, format: values.Format) -> bool:
    """Tell whether the text is one value of the type, with no label and no other number."""
    if not (found := values.find(type, text, format)):
        return False
    lead, tail = text[: found.start], text[found.end :]
    is_bare = not any(char.isdigit() or char in ":：" for char in lead + tail)
    return is_bare and len(lead) <= _LONGEST_LEAD and len(tail) <= _LONGEST_TAIL
