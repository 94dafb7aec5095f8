"""Finds the stored prices that a page now shows only as former prices, and what has taken their place."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice

from gleanery.learn.normalise import comparable
from gleanery.page import Page
from gleanery.page.text import is_shorter_than, lines_of
from gleanery.page.tree import Element, XPathString
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.expect.price import PriceReader, PriceTag
from gleanery.recipe.expect.region import blocks_around, objection_to
from gleanery.recipe.reading import role_of
from gleanery.recipe.xpaths import compile_xpath
from gleanery.repair.compare import FieldValue, Sales, Visit
from gleanery.schema import Field
from gleanery.values import Format
from gleanery.values.prices import names_a_price, prices_in
from gleanery.values.respelling import respell

_WITH_DIGITS = "//body//text()[translate(., '0123456789', '') != .][not(parent::script or parent::style)]"
_WHOLE = re.compile(r"(?<![\d.,])\d+(?:[.,'\s]\d{3}(?!\d))*")
_LEVELS = 4  # a currency sign may stand in an element further out
_LONGEST_TAG = 200
_MAX_PLACES = 20


def sales_on(visit: Visit, recipe: Recipe) -> Sales:
    sales: Sales = {}
    now, former = _Prices(visit.now.page, recipe), _Prices(visit.former.page, recipe) if visit.former else None
    for path, field in _prices_to_pay(recipe.site_schema.fields, recipe.fields, ""):
        # Where nothing names it, a lower amount is a sale only if the page before shows that it is new.
        is_alone = bool(former) and names_a_price(field.name)
        for said in dict.fromkeys(visit.before.get(path, ())):
            is_past, successor = now.fate(said, is_alone=is_alone)
            if is_past and not (former and former.fate(said, is_alone=is_alone)[0]):
                sales.setdefault(path, {})[said] = successor
    return sales


def _prices_to_pay(fields: Mapping[str, Field], rules: Mapping[str, Rule], within: str) -> Iterator[tuple[str, Field]]:
    for name, field in fields.items():
        rule = rules.get(name, Rule())
        if field.fields:
            yield from _prices_to_pay(field.fields, rule.fields, f"{within}{name}.")
        elif field.type == "money" and not role_of(field) and not (rule.expect and not rule.expect.price):
            yield within + name, field


class _Prices:
    """The amounts that one page shows."""

    def __init__(self, page: Page, recipe: Recipe) -> None:
        self._page, self._format, self._is_list = page, Format(recipe.language), recipe.is_list

    def fate(self, said: FieldValue, *, is_alone: bool) -> tuple[bool, FieldValue | None]:
        """Tell whether the amount stands on the page only as a former price, and give the price to pay beside it."""
        page, scope = self._page, self._page.document
        reader, is_past, successor = PriceReader(page, scope, self._format, is_alone=is_alone), False, None
        for element, text in self._places(said):
            objection = objection_to(blocks_around(element, page, scope), (), page, scope)
            if objection == "hidden" or (objection == "another record" and not self._is_list):
                continue
            if own := reader.tag(element, text):
                tag = reader.to_pay(own, element, is_struck=objection == "struck", needs_tax=False)
                if tag and tag.price.amount >= said.value:
                    return False, None
                is_past, successor = True, successor or (self._as_value(tag) if tag else None)
        return is_past, successor

    @cached_property
    def _by_whole_number(self) -> dict[str, list[Element]]:
        found = compile_xpath(_WITH_DIGITS)(self._page.document)
        index = defaultdict(list)
        for text in found if isinstance(found, list) else ():
            if isinstance(text, XPathString):
                for number in _WHOLE.findall(text):
                    index[_digits(number)].append(text.getparent())
        return index

    def _places(self, said: FieldValue) -> Iterator[tuple[Element, str]]:
        """Give the innermost elements that show the amount, each with its text."""
        plain = respell(said.text, self._format.language).text
        stated = [price.reading for price in prices_in(plain, self._format) if price.amount == said.value]
        number = _WHOLE.search(plain, stated[0].start) if stated else None
        for inner in self._by_whole_number.get(_digits(number[0]), [])[:_MAX_PLACES] if number else ():
            for element in islice((inner, *inner.ancestors), _LEVELS):
                if not isinstance(element, Element) or not is_shorter_than(element, _LONGEST_TAG):
                    break
                text = " ".join(lines_of(element, styles=self._page.styles))
                shown = prices_in(respell(text, self._format.language).text, self._format)
                if any(price.amount == said.value for price in shown):
                    yield element, text
                    break

    def _as_value(self, tag: PriceTag) -> FieldValue:
        plain, reading = respell(tag.text, self._format.language), tag.price.reading
        return FieldValue(comparable(reading.value), tag.text[slice(*plain.origin(reading.start, reading.end))])


def _digits(number: str) -> str:
    return "".join(filter(str.isdecimal, number))
