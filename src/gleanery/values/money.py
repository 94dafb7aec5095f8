"""Amounts of money."""

import re
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

from gleanery.values import locales
from gleanery.values.absence import is_none
from gleanery.values.currencies import Codes, currency_among, currency_lexicon, decimals_of, unstated_currency
from gleanery.values.lexicon import Lexicon, Word, is_letter
from gleanery.values.model import DecimalMark, Format, Reading
from gleanery.values.numerals import DIGIT, EXACT, is_open, tidy
from gleanery.values.quantities import Measure, Quantity, Term, measures, quantity_at
from gleanery.values.vocabulary import Vocabulary, vocabulary_of

_LONGEST_SIGN = 6
_NO_CENTS = re.compile(r"[.,] ?-{1,2}(?! ?[0-9])|[.,](?= ?[€$£])")
# Cents that a page sets in smaller type come apart from their amount: `$119. 95`, `35€ 99`.
_CENTS_APART = re.compile(r"[.,] ([0-9]{2})(?![0-9]|[.,][0-9])")
_CENTS_AFTER_SIGN = re.compile(r"([0-9]{2})(?![0-9]|[.,][0-9])| ([0-9]{2})$")
_OPENING = re.compile(r" ?\(?")
_ONE = re.compile(r" ?1(?![0-9])")
_PART_OF_DATE = re.compile(r"[/:][0-9]")


def find_money(text: str, format: Format) -> Reading | None:
    """The first amount that has a currency, or else the first number that is nothing else."""
    if not DIGIT.search(text):
        return Reading(_money(Decimal(0), unstated_currency(format)), 0, len(text), False) if is_none(text) else None
    lower, words = text.lower(), vocabulary_of(format.language)
    measure_at = partial(_measure_at, text, lower, words, currency_lexicon(format.language))
    bare = scaled = None
    for measure in measures(lower, words, measure_at, _LONGEST_SIGN):
        if measure.unit:
            if scaled and _implies_money(scaled, lower, words):
                break
            return _reading(measure, lower, words, format, marked=True)
        if words.other_units.after(lower, measure.end) or _in_date(lower, measure):
            continue
        bare = bare or measure
        if not scaled and (measure.high or measure.low).scale > 1:
            scaled = measure
    if scaled:
        return _reading(scaled, lower, words, format, marked=_implies_money(scaled, lower, words))
    return _reading(bare, lower, words, format, marked=False) if bare else None


def _money(amount: Decimal, currency: str | None) -> dict[str, Any]:
    return {"amount": amount, "currency": currency}


def _in_date(text: str, measure: Measure[Codes]) -> bool:
    digit_before = measure.start >= 2 and text[measure.start - 2].isdigit() and text[measure.start - 1] in "/:"
    return digit_before or _PART_OF_DATE.match(text, measure.end) is not None


def _implies_money(measure: Measure[Codes], text: str, words: Vocabulary) -> bool:
    """Where prices run to millions, people leave the currency out: 3 tỷ, 8.5万."""
    word = words.multipliers.after(text, (last := measure.high or measure.low).start + len(last.numeral))
    return bool(word and word.meaning.remainder and last.scale > 1000)


def _measure_at(
    text: str, lower: str, words: Vocabulary, signs: Lexicon[Codes], numeral: re.Match[str]
) -> Measure[Codes]:
    before = signs.before(text, numeral.start(), gap=" :")
    if before and not _leads(text, before, numeral.start()):
        before = None
    quantity = quantity_at(lower, numeral, words, letters=True)
    if (
        quantity.scale > 1
        and not before
        and lower[quantity.end - 1] in "mb"
        and not is_letter(lower, quantity.end - 2)
        and not signs.after(text, quantity.end)
        and text[quantity.end - 1] != "M"
    ):
        quantity = quantity_at(lower, numeral, words, letters=False)  # 500m alone is a distance.
    end = quantity.end
    if quantity.scale == 1:
        if dash := _NO_CENTS.match(text, end):
            end = dash.end()
        elif (cents := _CENTS_APART.match(text, end)) and not words.other_units.after(lower, cents.end()):
            quantity = _with_cents(quantity, cents[1])
            end = quantity.end if quantity.numeral == numeral[0] else cents.end()
    after = _sign_after(text, end, signs)
    if after and before and not (len(before.meaning) > 1 and after.meaning[0] in before.meaning):
        end = after.end if after.meaning == before.meaning and not _is_prefix(text, after) else end
        after = None
    if after:
        end = after.end
        cents = _CENTS_AFTER_SIGN.match(text, end) if text[after.start] in "€$" and quantity.scale == 1 else None
        if cents and not before:
            quantity, end = _with_cents(quantity, cents[1] or cents[2]), cents.end()
    sign = after or before
    start = before.start if before else quantity.start
    if before and len(before.meaning) > 1 and (code := signs.before(text, before.start)):
        sign, start = (
            (code, code.start) if code.meaning[0] in before.meaning and len(code.meaning) == 1 else (sign, start)
        )
    per = _per_after(lower, end, words)
    return Measure(quantity, sign.meaning if sign else None, start, per.end if per else end)


def _leads(text: str, sign: Word[Codes], at: int) -> bool:
    """Whether the sign belongs to the number after it: not the 円 of 5万円 2階, nor the đ of a word."""
    written = text[sign.start : sign.end]
    return not (written.isalpha() and (written.islower() or not is_letter(text, sign.start))) or (
        len(written) > 1 and written.isascii()
    )


def _is_prefix(text: str, sign: Word[Codes]) -> bool:
    return DIGIT.search(text, sign.end, sign.end + 2) is not None


def _sign_after(text: str, at: int, signs: Lexicon[Codes]) -> Word[Codes] | None:
    opening = _OPENING.match(text, at)
    assert opening
    sign = signs.after(text, opening.end())
    if sign and sign.start > at and _is_prefix(text, sign) and _leads(text, sign, sign.end):
        # In `2 $15` the sign is the next number's; in `10 € 8 €` each has its own.
        following = re.compile(r" ?[0-9][0-9., ]{0,20}").match(text, sign.end)
        glued = text[sign.end : sign.end + 1].isdigit()
        if glued and following and not signs.after(text, following.end()):
            return None
    return sign


def _with_cents(quantity: Quantity, cents: str) -> Quantity:
    if not (quantity.numeral.replace(" ", "").isdigit() or is_open(quantity.numeral)):
        return quantity
    return replace(quantity, terms=(Term(re.sub("[., ]", "", quantity.numeral) + "." + cents, 1),))


def _per_after(text: str, at: int, words: Vocabulary) -> Word[str] | None:
    opening = _OPENING.match(text, at)
    assert opening
    if joint := words.lexicon("per.words").after(text, opening.end()):
        one = _ONE.match(text, joint.end)
        if unit := words.per_units.after(text, one.end() if one else joint.end):
            return Word(unit.meaning, at, unit.end)
    return words.lexicon("per.phrases").after(text, opening.end())


def _per_of(measure: Measure[Codes], text: str, words: Vocabulary) -> str | None:
    last = measure.high or measure.low
    for at in (*range(last.end, measure.end), *range(measure.low.end, last.start)):
        if not (is_letter(text, at - 1) and is_letter(text, at)) and (per := _per_after(text, at, words)):
            return per.meaning
    leading = words.lexicon("per.phrases").before(text, measure.start, gap=" :/)")
    return str(leading.meaning) if leading else None


def _mark(currency: str | None, format: Format) -> DecimalMark | None:
    """A price seldom has three decimals, so 1.250 is a thousand and more unless the column or the currency differs."""
    decimals = decimals_of(currency)
    if decimals > 2:
        return format.decimal or locales.decimal_mark(format.language)
    return format.decimal if decimals else None


def _reading(measure: Measure[Codes], text: str, words: Vocabulary, format: Format, *, marked: bool) -> Reading:
    currency = currency_among(measure.unit, format) if measure.unit else unstated_currency(format)
    low, high = measure.amounts(format, _mark(currency, format))
    if format.unit and not measure.unit and (measure.high or measure.low).scale == 1:
        multiplier = words.multipliers.meanings.get(format.unit)
        scale = multiplier.scale if multiplier else 1
        low, high = tidy(EXACT.multiply(low, scale)), high and tidy(EXACT.multiply(high, scale))
    value = _money(low, currency)
    if high:
        value["max"] = high
    if per := _per_of(measure, text, words):
        value["per"] = per
    return Reading(value, measure.start, measure.end, marked)
