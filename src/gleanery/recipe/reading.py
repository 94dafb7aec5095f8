"""Reads a field's typed value from the text that a rule cut out."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

from gleanery import values
from gleanery.page import Page
from gleanery.recipe.cutting import matched
from gleanery.recipe.rule import Rule
from gleanery.schema import Field
from gleanery.values import prices
from gleanery.values.dates import date_in, names_an_end, period_of
from gleanery.values.prices import Role
from gleanery.values.ranges import AMOUNTS, end_named, parse_end
from gleanery.values.respelling import respell
from gleanery.values.types.contacts import BARE_ADDRESS, without_fax
from gleanery.values.units import in_unit, unit_named

_PROSE = 300  # longer text keeps its paragraphs
_PERIOD = re.compile("week|month|year|night|hour", re.IGNORECASE)
_DASHES = ("-", "--", "–", "—")
_ORNAMENTS = " \u200b\ufeff:：|｜,;、•·▢□☐■●○◆◇▪►▶›»✓✔¶"


@dataclass(frozen=True, slots=True)
class Months:
    """An amount in months of another field. It becomes money once the whole record is read."""

    count: Decimal


_shared_format = lru_cache(maxsize=1024)(values.Format)


def format_of(rule: Rule, language: str) -> values.Format:
    return _shared_format(language, rule.decimal, rule.date_order, rule.currency, rule.unit)


def read(field: Field, text: str, format: values.Format, page: Page) -> Any:
    """The value, or None if the text holds none of the field's type, pattern or choices."""
    if field.many and text.endswith((":", "：")):  # a heading within the list
        return None
    if len(text) < _PROSE:
        text = text.replace("\n", " ")
    if field.pattern:
        text = matched(field.pattern, unicodedata.normalize("NFKC", text))
    if not (text := text.strip(_ORNAMENTS) or text * (field.type == "boolean")):  # a tick alone is an answer
        return None
    if field.many and all(unicodedata.category(char)[0] in "PZ" for char in text):  # what stood between two items
        return None
    if field.choices:
        return choice_in(field, text)
    if field.type == "text":
        return None if values.is_placeholder(text) else _without_dashes(text)
    if field.months_of and (months := values.months(text)) is not None and not _starts_with_money(text, format):
        return Months(months)
    if field.type == "money" and values.is_none(text):
        return Months(Decimal(0)) if field.months_of else {"amount": Decimal(0), "currency": format.currency}
    if field.type == "money" and (role := role_of(field)) and (money := _in_role(role, text, format)):
        return money
    if field.type in AMOUNTS and (end := end_named(field.name)[0]):
        return parse_end(field.type, text, format, end)
    unit = unit_named(field.name) if field.type in ("integer", "number") else None
    if unit and (number := in_unit(unit, text, format)) is not None:
        return round(number) if field.type == "integer" else number
    if field.type == "money" and (money := _per_period(field.name, text, format)):
        return money
    if field.type == "phone" and "fax" not in field.name.lower():
        text = without_fax(text)
    if field.type in ("date", "year"):
        now, period = page.fetched_at, period_of(field.name)
        dated = date_in(page.url or "", period, now)
        format = format._replace(now=now, period=period, dated=dated, wants_end=names_an_end(field.name))
    is_link = field.type in ("url", "image")
    if is_link and " " in text and text in page.references:  # a text with spaces is otherwise no address
        text = text.replace(" ", "%20")
    value = text if is_link and _only_looks_like_a_host(text, page) else values.parse(field.type, text, format)
    if is_link and isinstance(value, str):
        return page.absolute(value) or (None if page.base_url else value)
    return value


def _only_looks_like_a_host(text: str, page: Page) -> bool:
    """A browser takes `href="index.pl"` for a file. A link that shows such an address as its text means a site."""
    if not BARE_ADDRESS.fullmatch(text) or text.startswith("www."):
        return False
    return any(link.text.strip() != text for link in page.references.get(text, ()))


def _without_dashes(text: str) -> str:
    """A dash that led from or to another node is no part of the value. Those of "Live - 2024 -" are."""
    first, _, rest = text.partition(" ")
    if first in _DASHES and rest[:1].isalpha() and first not in rest.split():
        return rest
    rest, _, last = text.rpartition(" ")
    return rest.rstrip() if rest and last in _DASHES and f" {last}" not in f" {rest}" else text


def role_of(field: Field) -> Role | None:
    """Give the role of a field that is named for another amount than the price to pay, as `old_price` is."""
    role = prices.role_named(field.name) or (prices.role_named(field.labels[0]) if field.labels else None)
    return None if role in ("current", "gross") else role


def _in_role(role: Role, text: str, format: values.Format) -> dict[str, Any] | None:
    """Give the amount that the text names for that role, or else its first."""
    found = prices.prices_in(respell(text, format.language).text, format)
    roles = ("former", "regular") if role in ("former", "regular") else (role,)
    return next((price.money for price in (*(p for p in found if p.role in roles or p.tax in roles), *found)), None)


def _per_period(name: str, text: str, format: values.Format) -> dict[str, Any] | None:
    """Of "£300 pw (£1,300 pcm)", give the amount for the period that a name such as `monthly_rent` asks for."""
    period = _PERIOD.search(name)
    found = prices.prices_in(respell(text, format.language).text, format) if period else []
    return next((price.money for price in found[1:] if period and price.money.get("per") == period[0].lower()), None)


def in_money(months: Months, monthly: Any) -> dict[str, Any] | None:
    if not isinstance(monthly, dict):
        return None if months.count else {"amount": months.count, "currency": None}
    count = months.count * {"week": Decimal(52) / 12, "year": Decimal(1) / 12}.get(monthly.get("per", ""), 1)
    amounts = {
        key: Decimal(f"{round(monthly[key] * count, 2).normalize():f}") for key in ("amount", "max") if key in monthly
    }
    return {"amount": amounts["amount"], "currency": monthly.get("currency")} | (amounts if months.count else {})


def choice_in(field: Field, text: str) -> str | None:
    """The choice whose wording comes first in the text; of two that start there, the longer."""
    pattern, choices = _wordings(tuple(field.choices.items()))
    found = pattern.search(_folded(text))
    return choices[found[0]] if found else None


def _starts_with_money(text: str, format: values.Format) -> bool:
    """In "2.400 € (3 Kaltmieten)" the page has done the sum."""
    money = values.find("money", text, format)
    return money is not None and money.marked and not any(map(str.isdigit, text[: money.start]))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


@lru_cache(maxsize=256)
def _wordings(choices: tuple[tuple[str, tuple[str, ...]], ...]) -> tuple[re.Pattern[str], dict[str, str]]:
    by_wording = {_folded(wording): choice for choice, wordings in choices for wording in (choice, *wordings)}
    patterns = [
        rf"(?<![a-z]){re.escape(wording)}(?![a-z])" if wording.isascii() else re.escape(wording)
        for wording in sorted(by_wording, key=len, reverse=True)
    ]
    return re.compile("|".join(patterns)), by_wording
