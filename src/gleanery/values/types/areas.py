"""Areas, in square metres."""

import re
from decimal import Decimal
from functools import partial

from gleanery.values import locales
from gleanery.values.currencies import has_currency
from gleanery.values.glossary import Glossary, glossary_of
from gleanery.values.model import DecimalMark, Format, Reading
from gleanery.values.numerals import DIGIT, EXACT, tidy, to_decimal
from gleanery.values.quantities import Measure, Quantity, Term, measures, quantity_at

SQUARE_METRES = {
    "m2": Decimal(1),
    "sqft": Decimal("0.09290304"),
    "sqyd": Decimal("0.83612736"),
    "acre": Decimal("4046.8564224"),
    "are": Decimal(100),
    "ha": Decimal(10_000),
    "km2": Decimal(1_000_000),
    "sqmi": Decimal("2589988.110336"),
    "tsubo": Decimal(400) / 121,
    "jo": Decimal("1.62"),  # The least that Japan's rules for property advertising allow for a mat.
}
_SIDE = r"([0-9]{1,3}(?:[.,][0-9]{1,2})?)"
_SIDES = re.compile(rf"(?<![0-9.,x×*]){_SIDE} ?(m?) ?[x×*] ?{_SIDE}(?![0-9]) ?(m[2²]?(?![a-z]))?(?! ?[x×*a-z'\"])")
_FRACTION = re.compile(r"(?:([0-9]{1,4}) )?([1-3])/([2-48])(?=[ -]?ac)")
_OWN_NUMBER = re.compile(r"\.?: ?[0-9]")
_TIMES = re.compile(r"'? ?[x×*] ?[0-9]")
_BEFORE_UNIT = re.compile(r"\+|-(?=[a-z])| ?\((?=[^0-9])")


def find_area(text: str, format: Format) -> Reading | None:
    """The first number with a unit of area, else width by depth, else the first number that is nothing else."""
    if not DIGIT.search(text):
        return None
    cased, text, words = text, text.lower(), glossary_of(format.language)
    sides = _SIDES.search(text)
    bare = None
    for measure in measures(text, words, partial(_measure_at, text, words)):
        if sides and sides.start() <= measure.start < sides.end():
            continue
        if measure.unit:
            return _reading(measure, words, format)
        is_other = words.other_units.after(text, measure.end) or has_currency(
            cased, measure.start, measure.end, format.language
        )
        if not bare and not is_other and measure.low.scale == 1 and not _TIMES.match(text, measure.end):
            bare = measure
    if sides and format.unit in (None, "m2"):
        amount = tidy(to_decimal(sides[1], None) * to_decimal(sides[3], None))
        return Reading({"amount": amount, "unit": "m2"}, *sides.span(), bool(sides[2] or sides[4]))
    return _reading(bare, words, format) if bare else None


def _measure_at(text: str, words: Glossary, numeral: re.Match[str]) -> Measure[str]:
    quantity = quantity_at(text, numeral, words, letters=text.startswith("k", numeral.end()))
    if fraction := _FRACTION.match(text, numeral.start()):
        amount = int(fraction[1] or 0) + Decimal(fraction[2]) / int(fraction[3])
        quantity = Quantity((Term(f"{amount:.4f}", 1),), *fraction.span())
    gap = _BEFORE_UNIT.match(text, quantity.end)
    unit = words.areas.after(text, gap.end() if gap else quantity.end)
    if unit and _OWN_NUMBER.match(text, unit.end) and text[: quantity.start].rstrip().endswith(":"):
        unit = None  # in "Baths: 2 Sq Ft: 950" it is the next label
    if not unit and not words.other_units.after(text, quantity.end):
        label = words.areas.before(text, quantity.start, gap=" :).")
        if (
            label
            and (_OWN_NUMBER.match(text, label.end) or not DIGIT.search(text, max(label.start - 2, 0), label.start))
            and "/" not in text[max(label.start - 2, 0) : label.start]
        ):
            return Measure(quantity, label.meaning, quantity.start, quantity.end)
    return Measure(quantity, unit.meaning if unit else None, quantity.start, unit.end if unit else quantity.end)


def _reading(measure: Measure[str], words: Glossary, format: Format) -> Reading:
    size = SQUARE_METRES.get(measure.unit or format.unit or "m2", Decimal(1))
    # Nobody measures a floor to three decimals, but land in hectares they do.
    mark: DecimalMark | None = format.decimal
    if not mark and (size > 1000 or words.table.get("strict_separators")):
        mark = locales.decimal_mark(format.language)
    low, high = measure.amounts(format, mark)
    value = {"amount": _converted(low, size), "unit": "m2"}
    if high:
        value["max"] = _converted(high, size)
    return Reading(value, measure.start, measure.end, measure.unit is not None)


def _converted(amount: Decimal, size: Decimal) -> Decimal:
    return amount if size == 1 else tidy(EXACT.multiply(amount, size).quantize(Decimal("0.01"), context=EXACT))
