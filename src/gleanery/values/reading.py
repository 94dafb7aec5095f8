"""Reading a text as a value of some type."""

import re
import unicodedata
from collections.abc import Callable

from gleanery.errors import InputError
from gleanery.values.absence import is_placeholder
from gleanery.values.dates import find_date, find_time, find_year
from gleanery.values.folding import fold, phrase_of
from gleanery.values.glossary import glossary_of
from gleanery.values.model import Format, Reading, Value
from gleanery.values.prices import find_price
from gleanery.values.respelling import respell
from gleanery.values.types.areas import find_area
from gleanery.values.types.contacts import find_email, find_image, find_phone, find_url, is_address
from gleanery.values.types.counts import find_integer, find_number
from gleanery.values.types.durations import find_duration
from gleanery.values.types.money import find_money

_LONGEST_ANSWER = 60


def _find_text(text: str, format: Format) -> Reading | None:
    cleaned = " ".join(text.split())
    return Reading(cleaned, len(text) - len(text.lstrip()), len(text.rstrip()), False) if cleaned else None


def _find_address(text: str, format: Format) -> Reading | None:
    found = _find_text(text, format)
    if not found or not is_address(plain := fold(unicodedata.normalize("NFC", str(found.value)))):
        return found
    # 23800 Lei has the shape of a postcode and its town.
    money = find_money(plain, format)
    return found._replace(marked=not (money and money.marked and money.end - money.start == len(plain)))


def _find_boolean(text: str, format: Format) -> Reading | None:
    """The whole text, its first word (`Yes, in the garden`, `Not available`) or its last (`ペット不可`)."""
    if len(text) > _LONGEST_ANSWER or is_placeholder(text) or not (phrase := phrase_of(text)):
        return None
    words = glossary_of(format.language)
    answers = ((False, words.lexicon("no")), (True, words.lexicon("yes")))
    for answer, lexicon in answers:
        if phrase in lexicon.meanings:
            return Reading(answer, 0, len(text), len(phrase) > 1 or not phrase.isascii())
    for answer, lexicon in answers:
        first, last = lexicon.after(phrase, 0), lexicon.before(phrase, len(phrase))
        # One character is too little to go by, unless it ends a phrase of a script without spaces.
        if (first and first.end > 1) or (last and (last.end - last.start > 1 or not phrase[-1].isascii())):
            return Reading(answer, 0, len(text), False)
    return None


_Finder = Callable[[str, Format], Reading | None]
_AS_WRITTEN: dict[str, _Finder] = {"text": _find_text, "address": _find_address, "url": find_url, "image": find_image}
_FOLDED: dict[str, _Finder] = {
    "email": find_email,
    "phone": find_phone,
    "integer": find_integer,
    "number": find_number,
    "year": find_year,
    "boolean": _find_boolean,
    "money": find_price,
    "area": find_area,
    "date": find_date,
    "time": find_time,
    "duration": find_duration,
}
# Most texts of a page hold no value, and one look at their characters shows it.
_NUMERAL = r"[\d元一二三四五六七八九十]"
_NEEDED = {
    "email": re.compile(r"[@＠%\[({]"),
    "phone": re.compile(r"\d\D{0,3}\d\d"),
    "year": re.compile(_NUMERAL),
    "date": re.compile(f"{_NUMERAL}|^.{{1,30}}$"),
    "area": re.compile(f"{_NUMERAL}|acre"),
}
TYPES = (*_AS_WRITTEN, *_FOLDED)
_ENGLISH = Format()


def check_type(type: str) -> None:
    if type not in TYPES:
        raise InputError(f'There is no type "{type}". The types are: {", ".join(sorted(TYPES))}.')


def find(type: str, text: str, format: Format = _ENGLISH) -> Reading | None:
    """The value of this type that the text holds, and where."""
    if type not in _FOLDED:
        check_type(type)
        return _AS_WRITTEN[type](text, format)
    if (needed := _NEEDED.get(type)) and not needed.search(text):
        return None
    plain = respell(text.replace("− ", " −"), format.language)  # unlike a dash, a minus sign may stand apart
    found = _FOLDED[type](plain.text, format)
    return Reading(found.value, *plain.origin(found.start, found.end), found.marked) if found and plain.spans else found


def parse(type: str, text: str, format: Format = _ENGLISH) -> Value | None:
    """The value of this type that the text holds."""
    found = find(type, text, format)
    return found.value if found else None
