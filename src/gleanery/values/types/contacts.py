"""Email addresses, phone numbers, postal addresses and references."""

import re
from functools import cache
from urllib.parse import unquote

from gleanery.values.dates import NUMERIC, numeric_date
from gleanery.values.glossary import glossary_of, tables
from gleanery.values.model import Format, Reading

_AT = r"(?:@|%40| ?[\[({] ?at ?[\])}] ?)"
_DOT = r" ?[\[({] ?(?:dot|punkt) ?[\])}] ?"
_HAS_AT = re.compile(_AT, re.I)
_EMAIL = re.compile(
    rf"(?<![\w.+'-])([\w][\w.+'-]{{0,63}}){_AT}((?:[a-z0-9-]{{1,63}}(?:\.|{_DOT})){{1,6}}[a-z]{{2,24}})(?![\w-])",
    re.I | re.A,
)
_IMAGE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|bmp|tiff?)(?:$|[?#])", re.I)
_PHONE = re.compile(r"(?<![0-9A-Za-z+.,/-])(?:\(?\+ ?|\()?[0-9](?:[ ./()ー-]{0,3}[0-9]){6,40}+(?![0-9A-Za-z])")
_PHONE_SHAPE = re.compile(
    r"\(?\+.*"
    r"|(?:1[ .-]?)?(?:\([2-9][0-9]{2}\)[ -]?|[2-9][0-9]{2}[ ./-] ?)[0-9]{3}[ .-][0-9]{4}"
    r"|\(?0[0-9]{1,4}[ ./()ー-]{1,3}[0-9]{2}.*"
    r"|0[1-9][0-9]{8,9}"
    r"|1[389]00[ .-][0-9]{3,4}(?:[ .-]?[0-9]{3})?"
)
_FAX = re.compile(r"(?i)(?<![^\W\d][/&・])(?<![^\W\d] [/&] )\b(?:tele)?fax[ .:：]*[+(]?\d[\d ().-]{5,20}\d")
_SECOND_PHONE = re.compile(r" [/-] (?=\(?0[0-9 .()-]{8})")
_NOT_A_PHONE = re.compile(r"[0-9]{1,3}(?:\.[0-9]{3})+|[0-9]+\.[0-9]+|[0-9]{4} ?- ?(?:19|20)[0-9]{2}|[0-9]{5}-[0-9]{4}")
_SIZED_IMAGE = re.compile(r"(?:(?<!\S)|(?<=[0-9][wx],))(\S{1,2000}+) ++([0-9]{1,5}(?:\.[0-9]{1,3})?)[wx] *+(?:,|$)")
_CSS_URL = re.compile(r"""url\( ?['"]?([^'"()]{1,2000})['"]? ?\)""")
_WEB_ADDRESS = re.compile(r"(?:https?://|(?<![\w@./-])www\.)[^\s<>\"]+", re.I)
# Such as "shop.example.de/about". The endings that are left out are more often those of files.
BARE_ADDRESS = re.compile(
    r"(?:[a-z0-9][a-z0-9-]*\.)+(?!(?:js|ts|py|rb|md|sh|do|gz|xz|ps|db|cs)\b)"
    r"(?:[a-z]{2}|com|org|net|edu|gov|info|biz|shop|app|dev)(?:/\S*)?"
)
# Browsers pass over control characters in a scheme.
_SCHEME = re.compile(r"[\x00-\x20]*+[a-z][a-z0-9+.\x00-\x1f-]*+:", re.I)
_PATH = re.compile(r"\.{0,2}/|\?")
_LONGEST_ADDRESS = 200
_MAX_ADDRESS_WORDS = 24
# With more than a few, the text is a sentence that mentions an address.
_LOWER_CASE_WORD = re.compile(" [a-z]{2}")
_MAX_LOWER_CASE_WORDS = 3


def find_email(text: str, format: Format) -> Reading | None:
    if not _HAS_AT.search(text):
        return None
    for match in _EMAIL.finditer(text):
        if not _IMAGE.search(match[2]):  # logo@2x.png
            return Reading(f"{match[1]}@{re.sub(_DOT, '.', match[2].lower())}", *match.span(), True)
    return None


def without_fax(text: str) -> str:
    """Leave out a number that is only a fax. After "Tel/Fax" it is a phone's too."""
    return _FAX.sub("", text)


def find_phone(text: str, format: Format) -> Reading | None:
    """The number as it is written: without the country, no other form is safe."""
    if text[:4].lower() == "tel:" and "%" in text:
        found = find_phone(unquote(text).replace("%", " "), format)
        return found._replace(start=4, end=len(text)) if found else None
    unmarked = None
    for match in _PHONE.finditer(text):
        start = match.start() + (match[0].startswith("(") and ")" not in match[0])
        second = _SECOND_PHONE.search(text, start + 9, match.end())
        end = second.start() if second else match.end()
        number = text[start:end]
        digits = sum(map(str.isdigit, number))
        date = NUMERIC.match(number)
        if digits > 15 or (date and any(numeric_date(date, order) for order in ("dmy", "mdy", "ymd"))):
            continue
        lead = text[max(start - 20, 0) : start].lower()
        cued = glossary_of(None).lexicon("phone_cues").before(lead, len(lead), gap=" .:")
        if cued or (digits >= 8 and _PHONE_SHAPE.fullmatch(number) and not _NOT_A_PHONE.fullmatch(number)):
            return Reading(number.replace("ー", "-"), start, end, True)
        if not unmarked and not _NOT_A_PHONE.fullmatch(number):
            unmarked = Reading(number, start, end, False)
    return unmarked


@cache
def _address_shapes() -> list[tuple[bool, re.Pattern[str]]]:
    """Each shape, and whether ASCII can match it. An address has its country's form whatever the page's language."""
    return [
        (not table.get("own_script"), re.compile(shape))
        for table in tables().values()
        for shape in table.get("addresses", ())
    ]


def is_address(text: str) -> bool:
    if not 5 <= len(text) <= _LONGEST_ADDRESS or text.count(" ") > _MAX_ADDRESS_WORDS or "。" in text:
        return False
    plain = text.isascii()
    if plain and "," not in text and not any(map(str.isdigit, text)):
        return False
    if plain and len(_LOWER_CASE_WORD.findall(text)) > _MAX_LOWER_CASE_WORDS:
        return False
    return any(shape.search(text) for in_ascii, shape in _address_shapes() if in_ascii or not plain)


def find_url(text: str, format: Format) -> Reading | None:
    """The reference as the page gives it, which may be relative."""
    if styled := _CSS_URL.search(text):
        found = find_url(styled[1], format) if "url(" not in styled[1] else None
        return found._replace(start=styled.start(1), end=styled.end(1)) if found else None
    reference = text.strip()
    start = text.find(reference)
    is_path = _PATH.match(reference) is not None
    if not is_path and (match := _WEB_ADDRESS.search(text)) and (match.start() == start or " " in reference):
        address = match[0] if match[0] == reference else match[0].rstrip(".,;:!?)。")
        value = address if "://" in address[:8] else f"http://{address}"
        return Reading(value, match.start(), match.start() + len(address), True)
    if BARE_ADDRESS.fullmatch(reference):
        return Reading(f"http://{reference}", start, start + len(reference), True)
    if not reference or reference.startswith("#") or _SCHEME.match(reference):
        return None
    if " " in reference and not ((is_path and reference[1] != " ") or _IMAGE.search(reference)):
        return None
    return Reading(reference, start, start + len(reference), is_path and len(reference) > 1)


def find_image(text: str, format: Format) -> Reading | None:
    """Of a `srcset`, the largest image."""
    sizes = list(_SIZED_IMAGE.finditer(text)) if " " in text else []
    if sizes:
        largest = max(sizes, key=lambda size: float(size[2]))
        found = find_url(largest[1], format)
        found = found and found._replace(start=largest.start(1), end=largest.end(1))
    else:
        found = find_url(text, format)
    return found._replace(marked=_IMAGE.search(str(found.value)) is not None) if found else None
