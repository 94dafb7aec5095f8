"""Reading a text as a value of some type."""

import unicodedata
from collections.abc import Callable

from gleanery.errors import InputError
from gleanery.values.areas import find_area
from gleanery.values.contacts import find_email, find_image, find_phone, find_url, is_address
from gleanery.values.counts import find_integer, find_number
from gleanery.values.dates import find_date, find_year
from gleanery.values.durations import find_duration
from gleanery.values.folding import compose, fold, phrase_of
from gleanery.values.model import Format, Reading, Value
from gleanery.values.money import find_money
from gleanery.values.vocabulary import vocabulary_of

_LONGEST_ANSWER = 60


def _find_text(text: str, format: Format) -> Reading | None:
    cleaned = " ".join(text.split())
    return Reading(cleaned, len(text) - len(text.lstrip()), len(text.rstrip()), False) if cleaned else None


def _find_address(text: str, format: Format) -> Reading | None:
    found = _find_text(text, format)
    if found and is_address(fold(unicodedata.normalize("NFC", str(found.value)))):
        return found._replace(marked=True)
    return found


def _find_boolean(text: str, format: Format) -> Reading | None:
    """The whole text, its first word (`Yes, in the garden`, `Not available`) or its last (`ペット不可`)."""
    if len(text) > _LONGEST_ANSWER or not (phrase := phrase_of(text)):
        return None
    words = vocabulary_of(format.language)
    answers = ((False, words.lexicon("no")), (True, words.lexicon("yes")))
    for answer, lexicon in answers:
        if phrase in lexicon.meanings:
            return Reading(answer, 0, len(text), len(phrase) > 1 or not phrase.isascii())
    for answer, lexicon in answers:
        for word in (lexicon.after(phrase, 0), lexicon.before(phrase, len(phrase))):
            written = phrase[word.start : word.end] if word else ""
            if written and not (written.isascii() and (len(written) == 1 or written in ("on", "off"))):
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
    "money": find_money,
    "area": find_area,
    "date": find_date,
    "duration": find_duration,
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
    if unicodedata.is_normalized("NFC", text):
        return _FOLDED[type](fold(text), format)
    composed, origins = compose(text)
    found = _FOLDED[type](fold(composed), format)
    return found._replace(start=origins[found.start], end=origins[found.end]) if found else None


def parse(type: str, text: str, format: Format = _ENGLISH) -> Value | None:
    """The value of this type that the text holds."""
    found = find(type, text, format)
    return found.value if found else None
