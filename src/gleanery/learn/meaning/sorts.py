"""What sort of thing a value is, and what sort a field expects: a person, a place, a genre, a time of day."""

import re
from functools import cache, lru_cache

import numpy as np

from gleanery.heap import learning_cache
from gleanery.learn.meaning.glossary import meanings_of
from gleanery.learn.meaning.vectors import Vector, leading_words, learned_sorts, sort_probabilities, vector_of
from gleanery.values.types.contacts import is_address

_CONCEPTS = {
    "person": "author, editor, translator, illustrator, narrator, contact, owner, agent, director, screenwriter, cast, "
    "artist, composer, lyricist, designer, photographer, instructor, trainer, jockey, spouse, founder, leader, "
    "inventor, judge, winner, maintainer, plaintiff, defendant, lawyer, supervisor, investigator, host, guest, "
    "conductor, curator, chef, uploader, speaker, arranger, choreographer, contributor, coordinator, doctor",
    "company": "publisher, company, agency, supplier, organizer, sponsor, brand, producer, studio, developer, "
    "distributor, record label, network, seller, breeder, court, team, affiliation, school, party, committee, journal, "
    "operator, owner, department, applicant, parent company, builder, shelter, hospital, museum, home team, "
    "away team, client, orchestra",
    "place": "birthplace, origin, region, city, district, location, headquarters, constituency, departure, "
    "destination, port, residence, place of death, capital, area served",
    "country": "country, nationality, origin, birthplace, region",
    "venue": "venue, location, museum, hall, room",
    "address": "address, location, headquarters",
    "job": "occupation, role",
    "certificate": "age rating",
    "level": "level, severity",
    "time": "time, doors, hours, check in, check out",
    "duration": "runtime, prep time, cook time, reading time",
    "length": "height, length, width, depth, diameter, distance, elevation, size, mileage, wingspan, reach",
    "weight": "weight, quantity",
    "periodical": "journal, venue",
    "money": "price, price range, amount, budget, revenue, prize, salary, rent, deposit, estimate, bid, "
    "market value, unit price, raised, service charge",
    "percentage": "alcohol, interest, discount",
    "phone": "phone, fax",
    "code": "sku, identifier, gtin, vin, issn, postcode, version, tax id, call number",
}
"""The glossary's concepts that take each sort. A concept also takes the sort of its own name, if there is one."""

# The sorts that are told by their form, which word vectors don't see.
_FORMS = {
    "time": re.compile(
        r"(?<![\d:])\d\d?(?:[:：]\d\d(?!\d)|h\d\d|(?:\.\d\d) ?[ap]m|時(?!間)| ?[ap]\.?m\b| Uhr)", re.IGNORECASE
    ),
    "duration": re.compile(
        r"(?<![\d:])\d\d?:\d\d(?::\d\d)?(?![\d:])|\d+ ?(?:min\w*|h(?:ours?|rs?|eures?|oras?)?|std|stunden?|days?|tagen?"
        r"|weeks?|phút|giờ|ngày|мин\w*)(?![^\W\d])|\d+ ?(?:分|時間|小时|분|시간|日間)|\d['′] ?[0-5]\d[\"″]",
        re.IGNORECASE,
    ),
    "length": re.compile(r"\d ?(?:[kcm]?m|ft|in|[Mm]i|[Mm]iles?|K[Mm]|yd|feet|inches|[\"'′″])(?![A-Za-z²2])"),
    "weight": re.compile(r"\d ?(?:k?g|lbs?|oz|ounces?|pounds?|tons?)(?![A-Za-z])", re.IGNORECASE),
    "money": re.compile(r"[$€£¥₫₩₽₹￥]|\d ?(?:万?[円元]|원|đ\b|zł|Kč|kr\b|triệu)|\b(?:USD|EUR|GBP|CHF|JPY|VND)\b"),
    "percentage": re.compile(r"\d ?[%％]"),
    "code": re.compile(r"^#?(?=\S*\d)(?=\S*[A-Z]|[\d-]{5})[A-Za-z\d][A-Za-z\d./_-]{2,30}$"),
    "isbn": re.compile(r"(?<![\d-])(?:97[89]-?)?(?:\d-?){9}[\dX](?![\d-])"),
    "email": re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"),
    "phone": re.compile(r"(?<![\w./-])(?=[+(0]|(?!97[89])\d{3}[.-])[+(]{0,2}\d(?:[ .()-]{0,3}\d){8,14}(?![\w/-])"),
    "periodical": re.compile(  # with three words at least, unlike the heading "Journal Articles"
        r"^(?=\S+ \S+ \S).*?\b(?:Journal|Proc(?:eedings|\.)|Transactions|Conference|Symposium|[Vv]ol\. ?\d).*"
        r"|^.*(?:学会|論文誌).*"
    ),
    "doi": re.compile(r"\b10\.\d{4,9}/\S+"),
    "rating": re.compile(r"(?<![\d.,])(?:\d[.,]\d\d?(?![\d.,])|\d ?/ ?(?:5|10)\b|\d\d ?%)|[★⭐][★⭐☆]+"),
}
_HEADS = {"school": "company", "hospital": "company", "hall": "venue", "museum": "venue"}
"""A name with the word for one of these concepts is of that sort, in any language: "Université de Tours"."""
_BY_ITS_HEAD = 0.8
_LONGEST_VALUE = 100
_LONGEST_NAME = 7  # words
_AROUND_FORM = (4, 10)  # characters: a unit, and as many as another value takes
_FAR, _NEAR = 0.45, 0.85


@cache
def sorts() -> tuple[str, ...]:
    """The first is for texts of no sort."""
    return (*learned_sorts(), "address", *_FORMS)


def is_told_by_form(sort: str) -> bool:
    return sort == "address" or sort in _FORMS


@learning_cache(30_000)
def sorts_of(text: str) -> Vector:
    """How likely the text is to be of each sort."""
    found = np.zeros(len(sorts()), dtype=np.float32)
    if len(text) > _LONGEST_VALUE:
        found[0] = 1
        return found
    found[: len(learned_sorts())] = sort_probabilities(text)
    if text[:1].isupper() and 1 < len(words := leading_words(text)) <= _LONGEST_NAME:
        for sort in {_HEADS[concept] for word in words for concept in meanings_of(word) if concept in _HEADS}:
            found *= 1 - _BY_ITS_HEAD
            found[sorts().index(sort)] += _BY_ITS_HEAD
    found[len(learned_sorts())] = any(map(str.isdigit, text)) and is_address(text.replace("\n", ", "))
    found[-len(_FORMS) :] = [_share_in_form(form.search(text)) for form in _FORMS.values()]
    return found


def _share_in_form(match: re.Match[str] | None) -> float:
    return float(np.interp(len(match.string) - len(match[0]), _AROUND_FORM, (1, 0.5))) if match else 0


@lru_cache(maxsize=1024)
def sorts_expected(name: tuple[str, ...]) -> Vector:
    """How surely a field whose name has these words takes each sort: by the glossary, or else by like concepts."""
    whole = " ".join(name)
    concepts = meanings_of(whole) or meanings_of(name[-1] if name else "")
    if exact := [concept for concept in concepts if concept == whole]:
        concepts = exact
    expected = np.zeros(len(sorts()), dtype=np.float32)
    for at, sort in enumerate(sorts()[1:], 1):
        taking = _CONCEPTS.get(sort, sort).split(", ")
        if concepts and concepts != ["title"]:
            expected[at] = not set(taking).isdisjoint(concepts)
        elif whole not in ("name", "title"):
            nearest = max(float(vector_of(whole) @ vector_of(concept)) for concept in taking)
            expected[at] = np.interp(nearest, (_FAR, _NEAR), (0, 1))
    return expected
