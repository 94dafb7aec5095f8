"""The records of generated lists: their properties, and values in the site's language."""

import tomllib
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from faker import Faker

from benchmarks.invented_records.values import listed_values

DATA = tomllib.loads(Path(__file__).with_name("records.toml").read_text(encoding="utf-8"))

_MONEY = ("${}", "{} €", "{} €", "{} €", "{}円", "{} đ")
_DATES = (
    ("%B %d, %Y", "%d %b %Y", "%Y-%m-%d"), ("%d.%m.%Y",), ("%d/%m/%Y",), ("%d/%m/%Y",), ("%Y年%m月%d日", "%Y/%m/%d"),
    ("%d/%m/%Y",),
)  # fmt: skip
_STATIONS = (
    "{} Station, {} min walk", "Bahnhof {}, {} Min.", "Gare {} à {} min", "Metro {} a {} min", "{}駅 徒歩{}分",
    "Ga {}, {} phút",
)  # fmt: skip
_SHARED = ("date", "choice", "city", "venue", "country", "year", "clock", "brand", "genre", "level", "format")
_LISTED = (
    "genre",
    "employment",
    "fuel",
    "transmission",
    "condition",
    "material",
    "format",
    "cuisine",
    "platform",
    "level",
)
_VENUES = (
    ("{} Hall", "{} Theatre", "Room {}", "{} Auditorium", "{} Arena"), ("{}-Saal", "Theater {}", "Raum {}"),
    ("Salle {}", "Théâtre {}", "Amphi {}"), ("Sala {}", "Teatro {}", "Aula {}"), ("{}ホール", "{}会館", "{}劇場"),
    ("Hội trường {}", "Nhà hát {}"),
)  # fmt: skip
_INSTITUTIONS = (
    ("University of {}", "{} College", "{} Institute"), ("Universität {}", "Hochschule {}"),
    ("Université de {}", "Institut {}"), ("Universidad de {}", "Instituto {}"), ("{}大学", "{}研究所"), ("Đại học {}",),
)  # fmt: skip


class Value(NamedTuple):
    text: str
    truth: Any
    """In the form of the labelled suites."""


@dataclass(frozen=True)
class Property:
    key: str
    type: str
    values: str
    names: list[str]
    labels: list[list[str]]
    units: list[str]

    @property
    def has_real_words(self) -> bool:
        return "," in self.values or self.values in _LISTED

    @property
    def may_head(self) -> bool:
        """Whether records are sometimes listed under it."""
        return self.values in _SHARED and self.type != "text[]"


def _property(key: str, line: str) -> Property:
    type, values, names, labels, *units = line.split("|")
    by_language = [part.split(",") for part in labels.split(";")]
    return Property(key, type, values, names.split(","), by_language, units[0].split(";") if units else [])


PROPERTIES = {key: _property(key, line) for key, line in DATA["properties"].items()}
_faker = cache(Faker)


class Writer:
    """Writes one site's values."""

    def __init__(self, r: Random) -> None:
        self.random, self.language = r, r.choice([0, 0, 0, 0, 1, 2, 3, 4, 4, 5])
        self.locale = DATA["languages"][self.language]
        self.fake = _faker(self.locale)
        self.fake.seed_instance(r.random())
        self._date, self._title = r.choice(_DATES[self.language]), r.choice([(1, 3), (2, 5), (3, 11)])
        self._pools: dict[str, list[str]] = {}
        self._money = _MONEY[self.language] if r.random() < 0.85 else "{}"
        self._has_cents = self.language < 4 and r.random() < 0.5

    def words(self, fewest: int, most: int) -> str:
        words = self.fake.words(self.random.randint(fewest, most))
        return ("" if self.locale == "ja_JP" else " ").join(words).capitalize()

    def value(self, of: Property, place: int) -> Value:
        r, kind = self.random, of.values
        if kind.isdigit() or kind in ("rank", "year", "score"):
            special = {"rank": place + 1, "year": r.randint(1960, 2025), "score": r.randint(20, 50) / 10}
            number = special.get(kind) or round(int(kind) ** r.uniform(0.2, 1))
            return Value(str(number) if kind == "year" else self._number(f"{number:,}"), {"amount": [number]})
        if kind == "money":
            amount = round(10 ** r.uniform(1, 3.5), 2 * self._has_cents) * (100 if self.language > 3 else 1)
            text = self._number(f"{amount:,.{2 * self._has_cents}f}")
            return Value(self._money.format(text), {"amount": [amount]})
        if kind == "area":
            return Value(f"{(size := r.randint(18, 600))} m²", {"amount": [size]})
        if kind == "minutes":
            return Value(f"{(minutes := r.randint(3, 59))} min", {"exactly": [f"PT{minutes}M"]})
        if kind == "date":
            day = date(2022, 1, 1) + timedelta(r.randrange(1400))
            return Value(day.strftime(self._date), {"exactly": [day.isoformat()]})
        if kind in ("pdf", "website"):
            url = (
                f"https://list.test/files/{r.getrandbits(24)}.pdf"
                if kind == "pdf"
                else f"https://w{r.getrandbits(20)}.test/"
            )
            return Value(url, {"exactly": [url]})
        if of.type == "text[]":
            items = list({self._text(of).replace(",", ""): None for _ in range(r.randint(1, 4))})
            return Value(", ".join(items), {"all": items})
        text = " ".join(self._text(of).replace("&", "and").split())
        return Value(text, [text])

    def _number(self, text: str) -> str:
        return text if self.language in (0, 4) else text.translate(str.maketrans(",.", ".,"))

    def _text(self, of: Property) -> str:
        r, fake = self.random, self.fake
        if "," in of.values:
            return r.choice(of.values.split(","))
        few = {
            "choice": lambda: self.words(1, 2),
            "brand": lambda: r.choice([fake.last_name, fake.company])(),
            "venue": lambda: r.choice(_VENUES[self.language]).format(fake.last_name()),
            "institution": lambda: r.choice([*_INSTITUTIONS[self.language], fake.lexify("????").upper()]).format(
                fake.last_name()
            ),
            **dict.fromkeys(_LISTED, lambda: r.choice(listed_values(of.values, is_latin=self.locale != "ja_JP"))),
            "city": fake.city,
            "country": fake.country,
            "colour": fake.color_name,
        }
        if of.values in few:
            if of.key not in self._pools:
                self._pools[of.key] = [few[of.values]() for _ in range(r.choice([3, 6, 20]))]
            return r.choice(self._pools[of.key])
        return {
            "title": lambda: self.words(*self._title) + f" {r.randint(2, 300)}" * (r.random() < 0.15),
            "word": lambda: self.words(1, 2).lower(),
            "symbol": lambda: f"{self.words(1, 2).lower().replace(' ', '_')}({r.choice(['', 'X', 'X,Y'])})",
            "prose": lambda: " ".join(f"{self.words(5, 14)}." for _ in range(r.randint(1, 3))),
            "person": fake.name,
            "company": fake.company,
            "job": fake.job,
            "address": lambda: fake.address().replace("\n", ", "),
            "phone": lambda: f"+1 {r.randint(201, 899)} 555 01{r.randint(10, 99)}",
            "email": fake.email,
            "code": lambda: fake.bothify("??-####" if self._has_cents else "######").upper(),
            "isbn": fake.isbn13,
            "station": lambda: _STATIONS[self.language].format(fake.last_name(), r.randint(2, 15)),
            "month": lambda: f"{fake.month_name()} {r.randint(2019, 2025)}",
            "weekday": fake.day_of_week,
            "version": lambda: fake.numerify("%.#.#"),
            "clock": lambda: f"{r.randint(8, 21)}:{r.choice(['00', '15', '30'])}",
        }[of.values]()
