"""Tells a 0 that is meant from one that fills a gap: embedded data must have a price or a rating, even with none."""

import re

from gleanery.page import Page
from gleanery.recipe.rule import Rule
from gleanery.schema import Field
from gleanery.values import Format, is_none
from gleanery.values.folding import fold
from gleanery.values.prices import names_a_price, prices_in

_FOR_SEARCH_ENGINES = re.compile(r"json-ld/|//meta\b")
_OFTEN_FREE = re.compile(r"Event|Festival|Course|Application|Game")  # schema.org's types
_LONGEST_PRICE = 20


def is_filler(value: object, field: Field, rule: Rule, page: Page, format: Format) -> bool:
    """Tell whether the value is such a 0. A price is meant if the page says "free" or shows the amount."""
    if value == 0 and (rule.data or "").endswith("/ratingValue"):
        return True
    if not (isinstance(value, dict) and value.get("amount") == 0 and field.type == "money"):
        return False
    source = rule.data or rule.xpath or ""
    if not (names_a_price(field.name) and _FOR_SEARCH_ENGINES.match(source)) or _OFTEN_FREE.search(source):
        return False
    content = page.document.select_one("main") or page.document
    return not any(_says_zero(text, format) for text in content.stripped_strings if len(text) <= _LONGEST_PRICE)


def _says_zero(text: str, format: Format) -> bool:
    return is_none(text) or any(price.amount == 0 for price in prices_in(fold(text), format))
