"""The look of a number's text, and how a page in another language writes it."""

import re
from functools import lru_cache

from gleanery import values
from gleanery.values import locales
from gleanery.values.currencies import currency_lexicon, unstated_currency

NUMERIC_TYPES = frozenset({"money", "integer", "number", "year", "area", "duration"})
LOCALISED_TYPES = NUMERIC_TYPES | {"date"}

_WORD = re.compile(r"[^\W_]+")


def stray_words(type: str, text: str, format: values.Format) -> int | None:
    """Count the words around a number that has no sign of its type, as in `Only 3 left`. None if it has such a sign."""
    if text.isdigit():
        return 0
    if not (found := values.find(type, text, format)) or found.marked:
        return None
    if type != "money" and found.start == 0:  # what follows a count or a measure is a remark on it
        return 0
    return len(_WORD.findall(f"{text[: found.start]} {text[found.end :]}"))


@lru_cache(maxsize=1024)
def in_language(format: values.Format, expected: str, declared: str) -> values.Format:
    """Give the format for a page that declares another language. What followed the former one follows this one."""
    if declared in (expected, "", "en"):  # themes ship with `lang="en"`
        return format
    date_order = None if format.date_order == locales.date_order(expected) else format.date_order
    decimal = format.decimal if locales.decimal_mark(expected) == locales.decimal_mark(declared) else None
    currency = unstated_currency(format)
    if locales.split_tag(declared)[1] and currency == locales.local_currency(expected):
        local, signs = locales.local_currency(declared), currency_lexicon(declared).meanings.values()
        currency = local if any(currency in codes and local in codes for codes in signs) else currency
    return format._replace(language=declared, date_order=date_order, decimal=decimal, currency=currency)
