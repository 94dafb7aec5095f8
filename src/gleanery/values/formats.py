"""Deciding from a whole column what its single texts leave open."""

import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Iterable

from gleanery.values import locales
from gleanery.values.currencies import currency_among, currency_lexicon
from gleanery.values.dates import NUMERIC, numeric_date
from gleanery.values.folding import fold
from gleanery.values.glossary import glossary_of
from gleanery.values.model import DateOrder, DecimalMark, Format
from gleanery.values.numerals import DIGIT, NUMERAL, is_number, is_open, proven_mark, to_decimal
from gleanery.values.reading import find

_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
_SIGNED = re.compile(r"\((?:[$€£] ?[a-z]|[a-z][$€£])\)")
_CLEAR_MAJORITY = 0.9
_DAYS_IN_A_ROW = 3


def infer_format(type: str, texts: Iterable[str], language: str, context: str = "") -> Format:
    """`context` is the column's label, which may name a unit or a currency: `Area (sq ft)`, `価格(万円)`."""
    format = Format(language)
    column = [fold(unicodedata.normalize("NFC", text)) for text in dict.fromkeys(texts)]
    label = fold(unicodedata.normalize("NFC", context))
    if type in ("date", "year"):
        return format._replace(date_order=_date_order(column, language))
    if type not in ("money", "area", "number", "duration"):
        return format
    values = [text[found.start : found.end] for text in column if (found := find(type, text, format))]
    if type == "duration":
        return format._replace(unit=_unit(type, label, values, language))
    format = format._replace(decimal=_decimal_mark(values, language), unit=_unit(type, label, values, language))
    return format._replace(currency=_currency(label, values, format)) if type == "money" else format


def _date_order(column: list[str], language: str) -> DateOrder | None:
    """The order in which the most texts are dates. A tie that includes the locale's order stays open."""
    matches = [match for text in column if (match := NUMERIC.search(text)) and len(match[1]) <= 2]
    fits = {order: sum(numeric_date(match, order) is not None for match in matches) for order in _ORDERS}
    best = [order for order in _ORDERS if fits[order] == max(fits.values())]
    if "dmy" in best and "mdy" in best and (by_days := _by_days_in_a_row(matches)):
        return by_days if by_days != locales.date_order(language) else None
    if locales.date_order(language) in best:
        return best[0] if len(best) == 1 else None
    return best[0]


def _by_days_in_a_row(matches: list[re.Match[str]]) -> DateOrder | None:
    """10/04, 11/04 and 12/04 are likelier three days than the fourth of three months. Firsts of months are common."""
    firsts, seconds, years = ({int(match[part]) for match in matches} for part in (1, 3, 4))
    for order, days, months in zip(_ORDERS, (firsts, seconds), (seconds, firsts), strict=False):
        is_run = len(days) >= _DAYS_IN_A_ROW and max(days) - min(days) < len(days)
        if is_run and len(months) == len(years) == 1 and months != {1}:
            return order
    return None


def _decimal_mark(values: list[str], language: str) -> DecimalMark | None:
    multipliers = glossary_of(language).multipliers
    numerals = [
        match[0]
        for text in map(str.lower, values)
        if (match := NUMERAL.search(text)) and is_number(match[0]) and not multipliers.after(text, match.end())
    ]
    proofs = Counter(mark for numeral in numerals if (mark := proven_mark(numeral)))
    if not proofs:
        return None
    mark, count = proofs.most_common(1)[0]
    if count < _CLEAR_MAJORITY * proofs.total():
        return None
    # Some sites write both 832.07 and 1.400, so the decimals must also be of the size of the other values.
    doubtful = [to_decimal(numeral, mark) for numeral in numerals if is_open(numeral) and mark in numeral]
    certain = statistics.median(to_decimal(numeral, None) for numeral in numerals if not is_open(numeral))
    return None if doubtful and certain**2 > 1000 * statistics.median(doubtful) ** 2 else mark


def _unit(type: str, label: str, values: list[str], language: str) -> str | None:
    words, label = glossary_of(language), label.lower()
    if type in ("money", "number"):
        named = (label[word.start : word.end] for word in words.multipliers.within(label))
        # One letter counts only beside a currency's sign, as in (£m).
        signed = "".join(_SIGNED.findall(label))
        plain = (word for word in named if len(word) > 1 or not word.isascii() or word in signed)
        return next(plain, None) if type == "money" else None
    lexicon = words.areas if type == "area" else words.times
    # The last, because 調理時間(分) is in minutes. 時間 is also just "time", so it must stand apart.
    stated = [word for word in lexicon.within(label) if type == "area" or not label[: word.start][-1:].isalpha()]
    if stated:
        return stated[-1].meaning
    units = {word.meaning for text in values for word in lexicon.within(text.lower())}
    return units.pop() if len(units) == 1 else None


def _currency(label: str, values: list[str], format: Format) -> str | None:
    """The label's currency, or the only one that the column names."""
    signs = currency_lexicon(format.language)
    for texts in ([label], values):
        named = {word.meaning for text in texts for word in signs.within(DIGIT.sub(" ", text))}
        if named and (shared := set.intersection(*map(set, named))):
            return currency_among(tuple(code for code in min(named) if code in shared), format)
    return None
