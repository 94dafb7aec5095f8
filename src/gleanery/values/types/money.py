"""Amounts of money."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

from gleanery.values import locales
from gleanery.values.absence import is_none
from gleanery.values.currencies import Codes, currency_among, currency_lexicon, decimals_of, unstated_currency
from gleanery.values.glossary import Glossary, Multiplier, glossary_of
from gleanery.values.lexicon import Lexicon, Word, is_letter, is_within_word
from gleanery.values.model import DecimalMark, Format, Reading
from gleanery.values.numerals import DIGIT, EXACT, is_number, is_open, tidy, to_decimal
from gleanery.values.quantities import Measure, Quantity, Term, measures, quantity_at

_LONGEST_SIGN = 6
# Most prices are a sign and a numeral alone, and are spared the search for multipliers, ranges and periods.
_USUAL = re.compile(r"[$€£¥] ?(?P<after>[0-9]+(?:[.,][0-9]+)*)|(?P<before>[0-9]+(?:[.,][0-9]+)*) ?[€円]")
_NO_CENTS = re.compile(r"[.,] ?-{1,2}(?! ?[0-9])|[.,](?= ?[€$£])")
# Cents that a page sets in smaller type come apart from their amount: `$119. 95`, `35€ 99`.
_CENTS_APART = re.compile(r"(?:[.,] | [.,] ?)([0-9]{2})(?![0-9]|[.,][0-9])")
_CENTS_UNMARKED = re.compile(r" ([0-9]{2})(?= ?[€$£]?\*?$)")
_CENTS_AFTER_SIGN = re.compile(r"([0-9]{2})(?![0-9]|[.,][0-9])| ([0-9]{2})$")
# A dash with a space after it divides, as in `Lamp - $12`.
_MINUS = re.compile(r"(?:^|(?<=[ (:]))-$")
_OPENING = re.compile(r"\+? ?\(?")
_AMOUNT_AHEAD = re.compile(r"[0-9][0-9., ]{0,20}")
_SMALL = re.compile(r"[0-9](?:[.,][0-9]{1,2})?")
_ONE = re.compile(r" ?1(?![0-9])")
_PART_OF_DATE = re.compile(r"[/:][0-9]")


def find_money(text: str, format: Format) -> Reading | None:
    """The first amount that has a currency, or else the first number that is nothing else."""
    if not DIGIT.search(text):
        return Reading(_money(Decimal(0), unstated_currency(format)), 0, len(text), False) if is_none(text) else None
    if usual := _usual(text, format):
        return usual
    lower, words = text.lower(), glossary_of(format.language)
    bare = scaled = None
    for measure in _measures(text, lower, words):
        if measure.unit:
            if scaled and _implies_money(scaled, lower, words):
                break
            return _reading(measure, lower, words, format, marked=True)
        if words.other_units.after(lower, measure.end) or _in_date(lower, measure) or _in_rents(lower, measure, words):
            continue
        bare = bare or measure
        if not scaled and (measure.high or measure.low).scale > 1:
            scaled = measure
    if scaled:
        return _reading(scaled, lower, words, format, marked=_implies_money(scaled, lower, words))
    return _reading(bare, lower, words, format, marked=False) if bare else None


def amounts_in(text: str, format: Format) -> list[Reading]:
    """List the amounts that have a currency."""
    if usual := _usual(text, format):
        return [usual]
    lower, words = text.lower(), glossary_of(format.language)
    return [_reading(found, lower, words, format, marked=True) for found in _measures(text, lower, words) if found.unit]


def _usual(text: str, format: Format) -> Reading | None:
    if (usual := _USUAL.fullmatch(text)) and is_number(numeral := usual["after"] or usual["before"]):
        currency = currency_among(currency_lexicon(format.language).meanings[text.replace(numeral, "").strip()], format)
        return Reading(_money(tidy(to_decimal(numeral, _mark(currency, format))), currency), 0, len(text), True)
    return None


def _measures(text: str, lower: str, words: Glossary) -> Iterator[Measure[Codes]]:
    measure_at = partial(_measure_at, text, lower, words, currency_lexicon(words.language))
    return measures(lower, words, measure_at, _LONGEST_SIGN)


def _money(amount: Decimal, currency: str | None) -> dict[str, Any]:
    return {"amount": amount, "currency": currency}


def _in_date(text: str, measure: Measure[Codes]) -> bool:
    digit_before = measure.start >= 2 and text[measure.start - 2].isdigit() and text[measure.start - 1] in "/:"
    return digit_before or _PART_OF_DATE.match(text, measure.end) is not None


def _in_rents(text: str, measure: Measure[Codes], words: Glossary) -> bool:
    """3 Kaltmieten is a multiple of the rent, and 800 Kaltmiete the rent itself."""
    is_small = _SMALL.fullmatch(measure.low.numeral) is not None
    return is_small and words.lexicon("rent_words").after(text, measure.end) is not None


def _multiplier_of(measure: Measure[Codes], text: str, words: Glossary) -> Multiplier | None:
    last = measure.high or measure.low
    word = words.multipliers.after(text, last.start + len(last.numeral)) if last.scale > 1 else None
    return word.meaning if word else None


def _implies_money(measure: Measure[Codes], text: str, words: Glossary) -> bool:
    """Where prices run to millions, people leave the currency out: 3 tỷ, 8.5万."""
    multiplier = _multiplier_of(measure, text, words)
    return bool(multiplier and multiplier.remainder and (measure.high or measure.low).scale >= 1000)


def _measure_at(
    text: str, lower: str, words: Glossary, signs: Lexicon[Codes], numeral: re.Match[str]
) -> Measure[Codes]:
    before = _sign_before(text, numeral, signs)
    quantity = quantity_at(lower, numeral, words, letters=True)
    in_metres = text[numeral.end() : quantity.end].strip() in ("m", "b")
    if in_metres and not before and not signs.after(text, quantity.end):
        quantity = quantity_at(lower, numeral, words, letters=False)
    end = quantity.end
    if quantity.scale == 1:
        cents = _CENTS_APART.match(text, end)
        if not cents and (text[before.start] not in "¥₩" if before else numeral.start() == 0):
            cents = _CENTS_UNMARKED.match(text, end)
        if dash := _NO_CENTS.match(text, end):
            end = dash.end()
        elif cents and _takes_cents(quantity) and not words.other_units.after(lower, cents.end()):
            quantity, end = _with_cents(quantity, cents[1]), cents.end()
    sign, after = before, _sign_after(text, end, signs)
    if after and (not before or _narrows(after, before)):
        sign, end = after, after.end
        cents = _CENTS_AFTER_SIGN.match(text, end) if text[after.start] in "€$" else None
        if cents and _takes_cents(quantity):
            quantity, end = _with_cents(quantity, cents[1] or cents[2]), cents.end()
    elif after and before and after.meaning == before.meaning and not DIGIT.search(text, after.end, after.end + 2):
        end = after.end
    per = _per_after(lower, end, words)
    start = before.start if before else quantity.start
    return Measure(quantity, sign.meaning if sign else None, start, per.end if per else end)


def _sign_before(text: str, numeral: re.Match[str], signs: Lexicon[Codes]) -> Word[Codes] | None:
    at = numeral.start()
    sign = signs.before(text, at - (text[at - 1 : at] == "-" and not DIGIT.search(text, 0, at)), gap=" :")
    if sign and not _can_lead(text, sign):
        return None
    # A lone letter before a short number is more likely a model's name: R18.
    if sign and sign.end - sign.start == 1 and text[sign.start].isupper() and len(numeral[0]) < 5:
        return None
    code = signs.before(text, sign.start) if sign else None
    if sign and code and _narrows(code, sign) and not DIGIT.search(text, max(code.start - 2, 0), code.start):
        return Word(code.meaning, code.start, sign.end)
    return sign


def _can_lead(text: str, sign: Word[Codes]) -> bool:
    """The 円 of `5万円 2階` and the đ of `90đ 2 cái` belong to no number after them."""
    written = text[sign.start : sign.end]
    is_suffix = len(written) == 1 and written.isalpha() and (written.islower() or not is_letter(written, 0))
    return not is_suffix and (written.isascii() or not written.islower())


def _narrows(code: Word[Codes], sign: Word[Codes]) -> bool:
    """As CAD does $."""
    return len(code.meaning) == 1 < len(sign.meaning) and code.meaning[0] in sign.meaning


def _sign_after(text: str, at: int, signs: Lexicon[Codes]) -> Word[Codes] | None:
    sign = signs.after(text, _past_opening(text, at))
    if not sign or (sign.end - sign.start == 1 and "A" <= text[sign.start] <= "Z"):
        return None
    # In `2 $15` the sign is the next number's; in `10 €8 €` each has its own.
    ahead = _AMOUNT_AHEAD.match(text, sign.end) if sign.start > at and _can_lead(text, sign) else None
    return None if ahead and not signs.after(text, ahead.end()) else sign


def _past_opening(text: str, at: int) -> int:
    opening = _OPENING.match(text, at)
    return opening.end() if opening else at


def _takes_cents(quantity: Quantity) -> bool:
    return quantity.scale == 1 and (quantity.numeral.replace(" ", "").isdigit() or is_open(quantity.numeral))


def _with_cents(quantity: Quantity, cents: str) -> Quantity:
    return replace(quantity, terms=(Term(re.sub("[., ]", "", quantity.numeral) + "." + cents, 1),))


def _per_after(text: str, at: int, words: Glossary) -> Word[str] | None:
    inside = _past_opening(text, at)
    if joint := words.lexicon("per.words").after(text, inside):
        one = _ONE.match(text, joint.end)
        if unit := words.per_units.after(text, one.end() if one else joint.end):
            return Word(unit.meaning, at, unit.end)
    return words.lexicon("per.phrases").after(text, inside)


def _per_of(measure: Measure[Codes], text: str, words: Glossary) -> str | None:
    last = measure.high or measure.low
    for at in (*range(last.end, measure.end), *range(measure.low.end, last.start)):
        if not is_within_word(text, at) and (per := _per_after(text, at, words)):
            return per.meaning
    leading = words.lexicon("per.phrases").before(text, measure.start, gap=" :/)")
    return str(leading.meaning) if leading else None


def _mark(currency: str | None, format: Format) -> DecimalMark | None:
    """A price seldom has three decimals, so 1.250 is a thousand and more unless the column or the currency differs."""
    decimals = decimals_of(currency)
    if decimals > 2:
        return format.decimal or locales.decimal_mark(format.language)
    return format.decimal if decimals else None


def _reading(measure: Measure[Codes], text: str, words: Glossary, format: Format, *, marked: bool) -> Reading:
    currency = currency_among(measure.unit, format) if measure.unit else unstated_currency(format)
    if not currency and (multiplier := _multiplier_of(measure, text, words)):
        currency = multiplier.currency
    low, high = measure.amounts(format, _mark(currency, format))
    if format.unit and not measure.unit and (measure.high or measure.low).scale == 1:
        multiplier = words.multipliers.meanings.get(format.unit)
        scale = multiplier.scale if multiplier else 1
        low, high = tidy(EXACT.multiply(low, scale)), high and tidy(EXACT.multiply(high, scale))
    start = measure.start - bool(_MINUS.search(text, max(measure.start - 1, 0), measure.start))
    if "-" in text[start : measure.low.start] and not high:
        low = EXACT.minus(low)
    value = _money(low, currency)
    if high:
        value["max"] = high
    if per := _per_of(measure, text, words):
        value["per"] = per
    return Reading(value, start, measure.end, marked)
