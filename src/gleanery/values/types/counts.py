"""Plain numbers, counts and floors."""

import re
from decimal import Decimal

from gleanery.values import locales
from gleanery.values.absence import is_none
from gleanery.values.glossary import Glossary, glossary_of
from gleanery.values.lexicon import Word, is_letter
from gleanery.values.model import Format, Reading
from gleanery.values.numerals import EXACT, NUMERAL, fraction_after, is_number, is_open
from gleanery.values.quantities import quantity_at

# Number words are looked for only in texts that could be a value, not in prose.
_LONGEST_WITH_WORDS = 60
_STARS = re.compile(r"(?=\S\S)(?:[★⭐]\ufe0f? ?){1,10}(½|1/2)?(?: ?☆){0,9}")  # one star alone is a bullet
_HALF = Decimal("0.5")
_BEFORE_COUNTER = re.compile(r"(?:st|nd|rd|th)\b|[.+-]?")


def find_number(text: str, format: Format) -> Reading | None:
    return _find(text, format, whole=False)


def find_integer(text: str, format: Format) -> Reading | None:
    """2.5 is not rounded: it is no integer."""
    found = _find(text, format, whole=True)
    if found and isinstance(found.value, Decimal) and found.value == int(found.value):
        return found._replace(value=int(found.value))
    return None


def _find(text: str, format: Format, *, whole: bool) -> Reading | None:
    if stars := _STARS.fullmatch(text):
        return Reading(Decimal(len(re.findall("[★⭐]", text))) + (_HALF if stars[1] else 0), 0, len(text), True)
    lower, words = text.lower(), glossary_of(format.language)
    found = _in_digits(text, lower, words, format, whole)
    if len(text) > _LONGEST_WITH_WORDS or (found and found.start == 0):
        return found
    if not found and (fraction := fraction_after(lower, 0)):
        return Reading(fraction[0], 0, fraction[1], False)
    spelled = _in_words(lower, words, found.start if found else len(text))
    if spelled and (spelled.marked or not found):
        return spelled
    return found or (Reading(Decimal(0), 0, len(text), False) if is_none(text) else None)


def _counter_end(text: str, at: int, words: Glossary) -> int | None:
    gap = _BEFORE_COUNTER.match(text, at)
    counter = words.lexicon("counters").after(text, gap.end() if gap else at)
    return counter.end if counter else None


def _in_digits(text: str, lower: str, words: Glossary, format: Format, whole: bool) -> Reading | None:
    in_code = None
    for numeral in NUMERAL.finditer(lower):
        if not is_number(numeral[0]):
            continue
        start, after = numeral.start(), text[numeral.end() : numeral.end() + 1]
        letters = after in ("k", "K", "M") and not _counter_end(lower, numeral.end(), words)
        quantity = quantity_at(lower, numeral, words, letters)
        mark = format.decimal
        if not mark and not whole and is_open(numeral[0]):
            mark = locales.decimal_mark(format.language)
        number, end = quantity.amount(format, None if whole else mark), quantity.end
        if numeral[0].isdigit() and (fraction := fraction_after(lower, end)):
            number, end = EXACT.add(number, fraction[0]), fraction[1]
        counter_end = _counter_end(lower, end, words)
        below = words.lexicon("below_ground").before(lower, start)
        if below and (counter_end or not lower[below.start].isascii()):
            number, start = EXACT.minus(number), below.start
        elif lower[start - 1 : start] == "-" and lower[max(start - 3, 0) : start - 1].strip() in ("", ":", "("):
            number, start = EXACT.minus(number), start - 1
        reading = Reading(number, start, counter_end or end, counter_end is not None)
        if not is_letter(lower, start - 1):
            return reading
        in_code = in_code or reading._replace(marked=False)
    return in_code


def _in_words(text: str, words: Glossary, limit: int) -> Reading | None:
    """A number word counts before a counter, or as the end of a very short text: `Serves four`."""
    for floor in words.lexicon("floors").within(text[:limit]):
        return Reading(Decimal(floor.meaning), floor.start, floor.end, True)
    numbers = words.lexicon("numbers")
    for word in numbers.within(text[:limit]):
        units = numbers.after(text, word.end + text.startswith("-", word.end))
        if units and word.meaning % 10 == 0 < units.meaning < 10:
            word = Word(word.meaning + units.meaning, word.start, units.end)
        if end := _counter_end(text, word.end, words):
            return Reading(Decimal(word.meaning), word.start, end, True)
        if not text[word.end :].strip(" .") and (
            word.start == 0 or (text[word.start - 1] == " " and text.count(" ") < 3)
        ):
            return Reading(Decimal(word.meaning), word.start, word.end, False)
    return None
