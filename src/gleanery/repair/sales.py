"""Finds the stored prices that a page now shows only as former prices, and what has taken their place."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import islice

from gleanery.learn.normalise import comparable
from gleanery.page import Page
from gleanery.page.text import lines_of
from gleanery.page.tree import Element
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

_HOLDING = "//body//*[not(self::script or self::style)][text()[contains(., $label)]]"
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_LEVELS = 3  # a currency sign may stand in an element further out
_LONGEST_TAG = 200
_MAX_PLACES = 20


def sales_on(visit: Visit, recipe: Recipe) -> Sales:
    sales: Sales = {}
    for path, field in _prices_to_pay(recipe.site_schema.fields, recipe.fields, ""):
        # Where nothing names it, a lower amount is a sale only if the page before shows that it is new.
        is_alone = bool(visit.former) and names_a_price(field.name)
        for said in visit.before.get(path, ()):
            is_past, successor = _fate(said, visit.now.page, recipe, is_alone=is_alone)
            if is_past and not (visit.former and _fate(said, visit.former.page, recipe, is_alone=is_alone)[0]):
                sales.setdefault(path, {})[said] = successor
    return sales


def _prices_to_pay(fields: Mapping[str, Field], rules: Mapping[str, Rule], within: str) -> Iterator[tuple[str, Field]]:
    for name, field in fields.items():
        rule = rules.get(name, Rule())
        if field.fields:
            yield from _prices_to_pay(field.fields, rule.fields, f"{within}{name}.")
        elif field.type == "money" and not role_of(field) and not (rule.expect and not rule.expect.price):
            yield within + name, field


def _fate(said: FieldValue, page: Page, recipe: Recipe, *, is_alone: bool) -> tuple[bool, FieldValue | None]:
    """Tell whether the amount stands on the page only as a former price, and give the price to pay beside it."""
    format, scope = Format(recipe.language), page.document
    reader, is_past, successor = PriceReader(page, scope, format, is_alone=is_alone), False, None
    for element, text in _places(said, page, format):
        objection = objection_to(blocks_around(element, page, scope), (), page, scope)
        if objection == "hidden" or (objection == "another record" and not recipe.is_list):
            continue
        if own := reader.tag(element, text):
            tag = reader.to_pay(own, element, is_struck=objection == "struck", needs_tax=False)
            if tag and tag.price.amount >= said.value:
                return False, None
            is_past, successor = True, successor or (tag and _as_value(tag, format))
    return is_past, successor


def _places(said: FieldValue, page: Page, format: Format) -> Iterator[tuple[Element, str]]:
    """Give the innermost elements that show the amount, each with its text."""
    if not isinstance(said.value, Decimal | int):
        return
    plain = respell(said.text, format.language).text
    stated = [price.reading for price in prices_in(plain, format) if price.amount == said.value]
    digits = _DIGITS.search(plain, stated[0].start) if stated else None
    found = compile_xpath(_HOLDING)(page.document, digits[0].removesuffix(".00").removesuffix(",00")) if digits else []
    for inner in found[:_MAX_PLACES] if isinstance(found, list) else ():
        for element in _outwards(inner) if isinstance(inner, Element) else ():
            if len(text := " ".join(lines_of(element, styles=page.styles))) > _LONGEST_TAG:
                break
            if any(price.amount == said.value for price in prices_in(respell(text, format.language).text, format)):
                yield element, text
                break


def _outwards(element: Element) -> Iterator[Element]:
    return (block for block in islice((element, *element.ancestors), _LEVELS + 1) if isinstance(block, Element))


def _as_value(tag: PriceTag, format: Format) -> FieldValue:
    plain, reading = respell(tag.text, format.language), tag.price.reading
    return FieldValue(comparable(reading.value), tag.text[slice(*plain.origin(reading.start, reading.end))])
