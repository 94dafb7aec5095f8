"""Values of many sorts, as a site in one language writes them."""

from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple
from zlib import crc32

from babel.dates import format_date
from babel.numbers import format_currency

from benchmarks import invented_words as english

_SYLLABLES = {
    "ja": "アカキクサシスタテトナニハフマミラリルン山川田本新光風花",
    "zh": "山水天风云海明光华东新长安文远春星河",
    "ko": "가나다라마바사하한서준민수영",
    "ru": ("ка", "ро", "ми", "ле", "ту", "ва", "ны", "со", "де", "жи"),
}
_UNSPACED = ("ja", "zh")
_CURRENCIES = {"en": "USD", "ja": "JPY", "zh": "CNY", "ko": "KRW", "ru": "RUB", "vi": "VND", "pl": "PLN"}
_PEOPLE = {
    "ja": ("佐藤 鈴木 高橋 田中 伊藤 中村", "翔太 美咲 健一 陽子 大輔 愛"),
    "zh": ("王 李 张 刘 陈 杨", "伟 芳 秀英 志强 小明 丽华"),
    "ko": ("김 이 박 최 정", "민준 서연 지훈 수빈 영호"),
    "ru": ("Иван Сергей Павел Андрей", "Петров Смирнов Волков Соколов"),
}
_JOBS = ("Data Analyst", "Night Nurse", "Sales Manager", "Welder", "Software Engineer", "Bus Driver", "Accountant")


class Value(NamedTuple):
    text: str
    truth: str | Decimal


class Sort(NamedTuple):
    types: tuple[str, ...]
    """Those that a user may give a field of this sort. `[]` marks a list."""
    plain: tuple[str, ...]
    """The concepts that a reader takes such a value for if it has no label."""
    others: tuple[str, ...]


def _sort(types: str, plain: str, others: str = "") -> Sort:
    return Sort(tuple(types.split()), *(tuple(filter(None, concepts.split(", "))) for concepts in (plain, others)))


SORTS = {
    "person": _sort(
        "text text text[]", "author, artist, instructor", "director, editor, owner, judge, designer, agent"
    ),
    "company": _sort("text", "company, publisher, agency", "sponsor, supplier, studio, operator, team, school, brand"),
    "place": _sort("text", "location, city", "birthplace, region, port, destination, headquarters"),
    "country": _sort("text", "country", "nationality"),
    "venue": _sort("text", "venue", "museum, campus"),
    "address": _sort("text text address", "address"),
    "phone": _sort("text phone", "phone", "fax"),
    "email": _sort("text email", "email"),
    "time": _sort("text text time", "time", "doors, check in, check out"),
    "date": _sort("date", "date, published, start", "deadline, born, updated, released, approved, end, effective"),
    "money": _sort("money money text", "price, salary", "prize, budget, deposit, shipping, revenue, estimate"),
    "length": _sort("text", "distance, height", "length, width, depth, elevation, diameter, mileage"),
    "weight": _sort("text", "weight"),
    "percentage": _sort("text", "alcohol", "interest, humidity"),
    "duration": _sort("duration text text", "runtime", "prep time"),
    "year": _sort("year integer", "", "founded, built, vintage, year, debut"),
    "count": _sort(
        "integer integer integer text text", "", "pages, episodes, capacity, employees, wins, volume, issue, credits"
    ),
    "rating": _sort("number", "", "rating"),
    "code": _sort("text", "", "identifier, sku, version, call number, tax id"),
    "words": _sort("text", "", "breed, grape, series, habitat, league, affiliation, procedure, family, category"),
    "genre": _sort("text text[]", "genre", "tag"),
    **{sort: _sort("text", sort) for sort in ("employment", "cuisine", "format", "level", "position")},
    **{sort: _sort("text", "", sort) for sort in ("status", "colour", "material", "platform", "licence", "condition")},
}


@cache
def _listed() -> dict[str, list[str]]:
    lines = (Path(__file__).parents[1] / "meaning_model" / "sorts.txt").read_text(encoding="utf-8").splitlines()[1:]
    return {sort: values.split(", ") for sort, _, values in (line.partition(": ") for line in lines)}


def link_to(folder: str, text: str) -> str:
    """A link to the page of all records with this value."""
    return f'<a href="/{folder}/{crc32(text.encode()):x}/">{text}</a>' if folder else f'<a href="/find">{text}</a>'


def listed_values(sort: str, *, is_latin: bool) -> list[str]:
    values = _listed()[sort]
    return [value for value in values if (value[0] < "\u0400") == is_latin] or values


class Writer:
    """One site's way of writing."""

    def __init__(self, random: Random, language: str) -> None:
        self.random, self.language = random, language
        self.space = "" if language in _UNSPACED else " "
        self._date_form = random.choice(["long", "long", "medium", "full"])
        self._clock = random.choice(["{}:{} PM", "{}:{}pm", "{}:{} p.m.", ""]) * (language == "en")

    def word(self) -> str:
        r, syllables = self.random, _SYLLABLES.get(self.language)
        return "".join(r.choices(syllables, k=r.randint(2, 4))) if syllables else english.word(r)

    def name(self, words: int = 2) -> str:
        return self.space.join(self.word().title() for _ in range(words))

    def sentence(self, fewest: int = 7, most: int = 20) -> str:
        words = self.space.join(self.word() for _ in range(self.random.randint(fewest, most)))
        return words.capitalize() + ("." if self.space else "。")

    def paragraph(self, most: int = 4) -> str:
        return self.space.join(self.sentence() for _ in range(self.random.randint(1, most)))

    def listed(self, sort: str) -> str:
        """A real word for the sort, in the site's script if there is one."""
        return self.random.choice(listed_values(sort, is_latin=self.language not in _SYLLABLES))

    def value(self, sort: str) -> Value:
        r = self.random
        if sort == "date":
            day = date(2012, 1, 1) + timedelta(r.randrange(5000))
            return Value(format_date(day, self._date_form, self.language), day.isoformat())
        if sort == "money":
            amount = Decimal(r.randint(5, 900) * (1 if self.language not in ("ja", "ko", "vi") else 100))
            return Value(format_currency(amount, _CURRENCIES.get(self.language, "EUR"), locale=self.language), amount)
        text = self._makers().get(sort, lambda: self.listed(sort) if r.random() < 0.8 else self.name(1))()
        return Value(text, text)

    def _makers(self) -> dict[str, Callable[[], str]]:
        r = self.random
        return {
            "person": self._person,
            "company": lambda: r.choice([english.company(r), self.listed("company"), self.name()]),
            "place": lambda: r.choice([english.town(r), self.listed("place")]),
            "country": lambda: r.choice(["Peru", "Norway", "Kenya", "Japan", "France", "Brazil", "Italy"]),
            "venue": lambda: f"{self.name(1)} {self.listed('venue')}",
            "address": lambda: english.address(r),
            "phone": lambda: english.phone(r),
            "email": lambda: f"{english.word(r)}@{english.word(r)}.test",
            "time": self._time,
            "length": lambda: f"{r.randint(2, 400)}{r.choice([' cm', 'm', ' km', ' ft'])}",
            "weight": lambda: f"{r.randint(2, 200)}{r.choice([' kg', 'g', ' lbs'])}",
            "percentage": lambda: f"{r.randint(2, 40)}.{r.randint(0, 9)}%",
            "duration": lambda: f"{r.randint(20, 170)} min",
            "year": lambda: str(r.randint(1890, 2024)),
            "count": lambda: str(r.randint(2, r.choice([30, 900]))),
            "rating": lambda: f"{r.randint(2, 9)}.{r.randint(1, 9)}",
            "code": lambda: r.choice([english.code(r), str(r.randint(10**4, 10**8))]),
            "words": lambda: self.name(r.randint(1, 3)),
            "job": lambda: f"{r.choice(['', 'Senior ', 'Assistant '])}{r.choice(_JOBS)}{r.choice(['', ' II'])}",
            "title": lambda: self.name(r.randint(2, 6)),
        }

    def _person(self) -> str:
        if self.language not in _PEOPLE:
            return english.person(self.random)
        return self.space.join(self.random.choice(names.split()) for names in _PEOPLE[self.language])

    def _time(self) -> str:
        hour, minute = self.random.randint(1, 10), self.random.choice(["00", "15", "30", "45"])
        return self._clock.format(hour, minute) or f"{hour + 12}:{minute}"
