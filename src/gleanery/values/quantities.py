"""Numbers with their multipliers (1億2800万, 3tr5, 136K), and ranges of them with a unit."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal, localcontext
from typing import Generic, NamedTuple, TypeVar

from gleanery.values import locales
from gleanery.values.glossary import Glossary, Multiplier
from gleanery.values.lexicon import Word, is_letter, skip_spaces
from gleanery.values.model import DecimalMark, Format
from gleanery.values.numerals import EXACT, NUMERAL, is_number, is_open, tidy, to_decimal

T = TypeVar("T")
_MILLION, _BILLION = 10**6, 10**9
_MAX_TERMS = 8
_ASIDE = re.compile(r" ?\([^()]{1,16}\)")
_NOT_A_REMAINDER = re.compile(r" ?[x×*] ?[0-9]|m(?![a-z])")


class Term(NamedTuple):
    """A numeral and its multiplier. In 3千万 the second term has no numeral."""

    numeral: str
    scale: int


@dataclass(frozen=True, slots=True)
class Quantity:
    """Kept as written, because the unit that follows helps to settle its separators."""

    terms: tuple[Term, ...]
    start: int
    end: int

    @property
    def scale(self) -> int:
        return self.terms[0].scale if len(self.terms) == 1 else max(term.scale for term in self.terms)

    @property
    def numeral(self) -> str:
        return self.terms[0].numeral

    def amount(self, format: Format, mark: DecimalMark | None) -> Decimal:
        """`mark` settles a numeral that has no multiplier."""
        if len(self.terms) == 1 and self.terms[0].scale == 1:
            return tidy(to_decimal(self.numeral, mark))
        with localcontext(EXACT):
            sums: list[tuple[Decimal, int]] = []
            for numeral, scale in self.terms:
                own = _mark_before(numeral, scale, format) if len(self.terms) == 1 else None
                number = to_decimal(numeral, own) if numeral else Decimal(0)
                while sums and sums[-1][1] < scale:
                    number += sums.pop()[0]
                sums.append((number * scale, scale))
            return tidy(sum((number for number, _ in sums), Decimal(0)))


def _mark_before(numeral: str, scale: int, format: Format) -> DecimalMark | None:
    """Nobody lists thousands of billions, or thousandths of a thousand."""
    if not is_open(numeral) or scale <= 1000:
        return None
    if scale >= _BILLION:
        return "." if "." in numeral else ","
    return format.decimal or locales.decimal_mark(format.language)


def _multiplier_after(text: str, at: int, words: Glossary, letters: bool) -> Word[Multiplier] | None:
    word = words.multipliers.after(text, at)
    if not word:
        return None
    if word.end - word.start == 1 and text[word.start].isascii():
        digit_follows = text[word.end : word.end + 1].isdigit() and word.meaning.remainder is None
        apart = word.start > at and (text[word.end : word.end + 1] in ("-", ".", "&") or text[word.start] == "b")
        if not letters or digit_follows or apart:
            return None
    return word


def quantity_at(text: str, numeral: re.Match[str], words: Glossary, letters: bool) -> Quantity:
    """`text` is in lower case. `letters` says whether k, m and b are multipliers here."""
    word = _multiplier_after(text, numeral.end(), words, letters)
    if not word:
        return Quantity((Term(numeral[0], 1),), *numeral.span())
    terms, end = [Term(numeral[0], word.meaning.scale)], word.end
    last = word.meaning
    while last.remainder and len(terms) < _MAX_TERMS:
        if (word := _multiplier_after(text, end, words, False)) and word.meaning.scale > last.scale:
            terms.append(Term("", word.meaning.scale))
        elif half := words.lexicon("half").after(text, end):
            return Quantity((*terms, Term("0.5", last.scale)), numeral.start(), half.end)
        elif not (rest := NUMERAL.match(text, skip_spaces(text, end))) or not is_number(rest[0]):
            break
        elif word := _multiplier_after(text, rest.end(), words, letters):
            if to_decimal(rest[0], None) * word.meaning.scale >= last.scale or word.meaning.remainder is None:
                break
            terms.append(Term(rest[0], word.meaning.scale))
        else:
            is_whole = terms[-1].numeral.isdigit() or is_open(terms[-1].numeral) or not terms[-1].numeral
            if is_whole and (remainder := _remainder(text, rest, last, words)):
                terms.append(remainder)
                end = rest.end()
            break
        last, end = word.meaning, word.end
    return Quantity(tuple(terms), numeral.start(), end)


def _remainder(text: str, rest: re.Match[str], last: Multiplier, words: Glossary) -> Term | None:
    """The 5000 of 3万5000円 or the 5 of 3tr5, but not the 2 of `3 tỷ 2 phòng`."""
    apart = text[rest.start() - 1] == " "
    if apart and (words.other_units.after(text, rest.end()) or _NOT_A_REMAINDER.match(text, rest.end())):
        return None
    if last.remainder == "fraction" and rest[0].isdigit() and len(rest[0]) <= 3:
        return Term(f"0.{rest[0]}", last.scale)
    fits = to_decimal(rest[0], None) < last.scale and not rest[0].startswith("0")
    return Term(rest[0], 1) if fits and (last.remainder == "units" or not rest[0].isdigit()) else None


@dataclass(frozen=True, slots=True)
class Measure(Generic[T]):
    """A quantity with the unit around it, or a range of two."""

    low: Quantity
    unit: T | None
    start: int
    end: int
    high: Quantity | None = None

    def amounts(self, format: Format, mark: DecimalMark | None) -> tuple[Decimal, Decimal | None]:
        low = self.low.amount(format, mark)
        if not self.high:
            return low, None
        high = self.high.amount(format, mark)
        if self.low.scale == 1 < self.high.scale:
            # 3 - 5 triệu shares its multiplier, and 800 - 1 tỷ means the next smaller one.
            for scale in (self.high.scale, self.high.scale // 1000):
                shared = replace(self.low, terms=(Term(self.low.numeral, scale or 1),)).amount(format, mark)
                if shared <= high:
                    low = shared
                    break
        return low, high if high > low else None


def measures(
    text: str, words: Glossary, measure_at: Callable[[re.Match[str]], Measure[T]], longest_prefix: int = 0
) -> Iterator[Measure[T]]:
    """Each measure in the text, with ranges joined. `measure_at` reads the one at a numeral."""
    at = 0
    while numeral := NUMERAL.search(text, at):
        at = numeral.end()
        if not is_number(numeral[0]):
            continue
        first = measure_at(numeral)
        if first.unit is None and is_letter(text, numeral.start() - 1):
            continue
        at = max(at, first.end)
        aside = _ASIDE.match(text, at)
        if (dash := words.lexicon("range").after(text, aside.end() if aside else at)) and (
            following := NUMERAL.search(text, dash.end)
        ):
            near = following.start() - dash.end <= longest_prefix + 2 and is_number(following[0])
            second = measure_at(following) if near else None
            if second and _continues(text, first, dash.end, second, words):
                unit = first.unit if second.unit is None else second.unit
                first = Measure(first.low, unit, first.start, second.end, second.low)
                at = second.end
        yield first


def _continues(text: str, first: Measure[T], at: int, second: Measure[T], words: Glossary) -> bool:
    if text[at : second.start].strip():
        return False
    if second.unit is None:
        is_far_larger = first.start == first.low.start and second.low.scale >= _MILLION * first.low.scale  # 60m2 - 2 tỷ
        return not (words.other_units.after(text, second.end) or (first.unit is not None and is_far_larger))
    if first.unit is not None:
        return first.unit == second.unit
    # In `Flat 12 - $900` the first number is no price, and in `2019 - 45 m2` no area.
    falls = second.low.scale == 1 and to_decimal(first.low.numeral, None) > to_decimal(second.low.numeral, None)
    return second.start == second.low.start and not falls
