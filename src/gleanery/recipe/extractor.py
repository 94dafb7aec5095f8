"""Applies a recipe to pages."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from gleanery.page import Page
from gleanery.page.tree import Node
from gleanery.recipe.finding import found_by
from gleanery.recipe.holding import as_held
from gleanery.recipe.model import Recipe
from gleanery.recipe.reading import Months, in_money
from gleanery.recipe.record import Record
from gleanery.recipe.rule import Rule
from gleanery.recipe.selecting import embedded_nodes, record_nodes, texts_at
from gleanery.schema import Field
from gleanery.schema.layout import PAGE
from gleanery.values.absence import is_withheld, stands_for_more

Values = dict[str, Any]


class Extractor:
    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe

    @classmethod
    def for_link(cls, recipe: Recipe, path: str) -> Extractor:
        """For the pages behind the followed field at this dotted path."""
        schema = recipe.site_schema.followed()[path]
        return cls(replace(recipe, schema=schema, fields=recipe.linked.get(path, {}), records=None, linked={}))

    def records(self, page: Page) -> list[Record]:
        """The page's records: none if it states no value, or lacks a required one.

        A listed record's link to its own page is among its data; `Record.for_user` moves it.
        """
        recipe = self.recipe
        if recipe.is_list:
            rule = (recipe.records or Rule()).model_copy(update={"fields": recipe.fields})
            found = self._children(recipe.site_schema.fields, rule, page, page.document)
        else:
            found = (
                [record] if (record := self._record(recipe.schema.fields, recipe.fields, page, page.document)) else []
            )
        return [Record(page.url, data, text, page.source) for data, text in found if _is_a_record(text)]

    def _record(
        self, fields: dict[str, Field], rules: dict[str, Rule], page: Page, node: Node
    ) -> tuple[Values, Values] | None:
        data: Values = {}
        text: Values = {}
        for name, field in fields.items():
            rule = rules.get(name)
            found: list[tuple[Any, Any]] = []
            if rule and field.fields:
                found = self._children(field.fields, rule, page, node)
            elif rule:
                found = readings(field, rule, page, node, self.recipe.language)
            if not found:
                data[name] = [] if field.many else None
            elif field.many:
                data[name], text[name] = [value for value, _ in found], [shown for _, shown in found]
            else:
                data[name], text[name] = found[0]
        for name, value in data.items():
            if isinstance(value, Months):
                data[name] = in_money(value, data.get(fields[name].months_of or ""))
        if not text or any(field.required and name not in text for name, field in fields.items()):
            return None
        return data, text

    def _children(self, fields: dict[str, Field], rule: Rule, page: Page, node: Node) -> list[tuple[Values, Values]]:
        found: list[tuple[Values, Values]] = []
        for layout in (rule, *rule.alternatives):
            if found and not layout.also:
                continue
            rules = layout.fields or rule.fields
            nodes = (
                record_nodes(layout, node) if layout.xpath else embedded_nodes(layout, page) if layout.data else [node]
            )
            found += [record for child in nodes if (record := self._record(fields, rules, page, child))]
        return found


def _is_a_record(text: Values) -> bool:
    """A list may end with a card that only says "View all"."""
    shown = [value for name, value in text.items() if name != PAGE]
    return bool(shown) and not (len(shown) == 1 and isinstance(shown[0], str) and stands_for_more(shown[0]))


def readings(field: Field, rule: Rule, page: Page, node: Node, language: str) -> list[tuple[Any, str]]:
    """Each value with the text that it was read from, by the first of the rule's layouts that gives any."""
    for layout in (rule, *rule.alternatives):
        if found := [(one.value, one.text) for one in found_by(field, layout, page, node, language)]:
            is_image = field.many and as_held(field, layout).type == "image"
            return list({value: (value, text) for value, text in found}.values()) if is_image else found
        if rule.alternatives and field.type == "money" and is_withheld(next(texts_at(layout, page, node), "")):
            break
    return []
