"""Invented sites in memory. Each is a function from a path with its query to HTML, or None for a dead link."""

import random
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode, urlsplit

from gleanery.schema import Field, Schema

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def schema_of(name, per_page="one", /, **types):
    """A user's schema of names and types alone."""
    return Schema(name=name, per_page=per_page, fields={key: Field(name=key, type=type) for key, type in types.items()})


def words(seed, count):
    draw = random.Random(str(seed))
    return " ".join("".join(draw.choices(SYLLABLES, k=draw.randint(2, 4))) for _ in range(count))


def slug(seed):
    return words(seed, 2).replace(" ", "-")


def prose(seed, paragraphs=2):
    return "".join(f"<p>{words((seed, at), 35).capitalize()}.</p>" for at in range(paragraphs))


def link(href, text):
    return f'<a href="{href.replace("&", "&amp;")}">{text}</a>'


@dataclass
class Kind:
    """One kind of detail page, with its lists. A fact is a label and a function from the item's number to its value."""

    section: str
    count: int
    facts: dict = field(default_factory=dict)
    address: str = "/{section}/{slug}"
    layouts: tuple = ("table",)
    paragraphs: int = 2
    per_page: int = 10
    has_details: bool = True

    def path(self, number):
        return self.address.format(section=self.section, slug=slug((self.section, number)), number=number)

    def title(self, number):
        return words((self.section, number), 2).title()

    @property
    def paths(self):
        return [self.path(number) for number in range(self.count)]

    def card(self, number):
        facts = "".join(f"<div>{value(number)}</div>" for value in list(self.facts.values())[:3])
        heading = link(self.path(number), self.title(number)) if self.has_details else self.title(number)
        return f'<li class="tile"><img src="/{number}.jpg"><h3>{heading}</h3>{facts}<p>{words(number, 8)}</p></li>'

    def detail(self, number):
        facts = [(label, value(number)) for label, value in self.facts.items()]
        layout, title = self.layouts[number % len(self.layouts)], self.title(number)
        text = prose((self.section, number), self.paragraphs)
        if layout == "table":
            rows = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in facts)
            return f'<div class="sheet"><h1>{title}</h1><table class="specs">{rows}</table>{text}</div>'
        if layout == "terms":
            rows = "".join(f'<dt class="k">{label}</dt><dd class="v">{value}</dd>' for label, value in facts)
            return (
                f'<section class="hero"><h1 class="big">{title}</h1></section><dl>{rows}</dl><article>{text}</article>'
            )
        rows = "".join(f"<p><b>{label}:</b> {value}</p>" for label, value in facts)
        return f"<h1>{title}</h1>{rows}{text}"


@dataclass
class Portal:
    """Sections of lists and details under one frame. `extra` has further pages by their path, and overrides."""

    kinds: list
    language: str = "en"
    traps: bool = False
    related: int = 0
    tags: int = 0
    extra: dict = field(default_factory=dict)
    dead: frozenset = frozenset()

    def __post_init__(self):
        self.details = {
            kind.path(number): (kind, number) for kind in self.kinds if kind.has_details for number in range(kind.count)
        }

    def __call__(self, path):
        content = None if path in self.dead else self.extra.get(path) or self.content(path)
        return content and self.frame(content)

    def frame(self, content):
        sections = [f"/{kind.section}/" for kind in self.kinds] + ["/about", "/contact"]
        menu = "".join(f"<li>{link(path, words(path, 1))}</li>" for path in sections + ["/days/2030/01"] * self.traps)
        title = re.search(r"<h1[^>]*>([^<]*)|$", content)[1] or ""
        return (
            f'<html lang="{self.language}"><title>{title} | Vomira</title><body><div class="top">{link("/", "Vomira")}'
            f'<ul>{menu}</ul></div><div class="wrap">{content}</div>'
            f'<div class="bottom">© 2030 Vomira, {words(0, 9)}</div>'
        )

    def content(self, path):
        parts = urlsplit(path)
        if found := self.details.get(path) or self.details.get(parts.path):
            return self.detail(*found)
        if parts.path == "/":
            return f"<h1>Vomira</h1>{prose('home', 1)}<ul>{''.join(map(self.kinds[0].card, range(4)))}</ul>"
        if parts.path in ("/about", "/contact"):
            return f"<h1>{words(path, 2)}</h1>{prose(path, 3)}"
        if self.traps and (month := re.fullmatch(r"/days/(\d+)/(\d+)", path)):
            at = int(month[1]) * 12 + int(month[2]) - 1
            steps = "".join(
                link(f"/days/{near // 12}/{near % 12 + 1:02}", "‹›"[near > at]) for near in (at - 1, at + 1)
            )
            return (
                f"<h1>{month[1]}-{month[2]}</h1><table>{''.join(f'<td>{day}' for day in range(1, 29))}</table>{steps}"
            )
        if tag := re.fullmatch(r"/tag/[a-z-]+-(\d+)", path):
            kind, draw = self.kinds[-1], random.Random(path)
            return f"<h1>{words(tag[1], 1)}</h1><ul>{''.join(map(kind.card, draw.sample(range(kind.count), 5)))}</ul>"
        kind = next((kind for kind in self.kinds if parts.path == f"/{kind.section}/"), None)
        return kind and self.listing(kind, dict(parse_qsl(parts.query)))

    def detail(self, kind, number):
        draw = random.Random(number)
        related = "".join(map(kind.card, draw.sample(range(kind.count), self.related)))
        tags = "".join(
            link(f"/tag/{slug(tag)}-{tag}", words(tag, 1)) for tag in draw.sample(range(self.tags), min(3, self.tags))
        )
        buy = link(f"{kind.path(number)}?add-to-cart={number}", "+") if self.traps else ""
        return f"{kind.detail(number)}{buy}<div>{tags}</div><ul>{related}</ul>"

    def listing(self, kind, query):
        """Past the end it shows the last page again, and with traps still offers a next one."""
        page = int(query.pop("page", 1))
        numbers = [n for n in range(kind.count) if all(n % 3 == int(query[f]) % 3 for f in query if f != "sort")]
        if "sort" in query:
            random.Random(query["sort"]).shuffle(numbers)
        last = max(1, -(-len(numbers) // kind.per_page))
        shown = numbers[(min(page, last) - 1) * kind.per_page :][: kind.per_page]
        choices = [("sort", order) for order in ("new", "old", "up", "down")]
        choices += [(name, value) for name in ("ward", "size", "hue", "age") for value in "1234"]
        here = f"/{kind.section}/?"
        filters = "".join(link(here + urlencode(query | {name: value}), value) for name, value in choices * self.traps)
        onward = link(here + urlencode(query | {"page": page + 1}), "›") if page < last or self.traps else ""
        cards = "".join(map(kind.card, shown))
        heading = f"<h1>{words(kind.section, 1)}</h1>"
        return f'{heading}<div class="facets">{filters}</div><ul class="tiles">{cards}</ul>{onward}'


def day(number):
    return f"20{number % 20 + 10}-{number % 12 + 1:02}-{number % 28 + 1:02}"


def name(number):
    return words(("name", number % 17), 2).title()


def products(count=60, **options):
    facts = {"Price": lambda n: f"${n * 7 % 90 + 9}.50", "Brand": name, "SKU": lambda n: f"AB-{n + 1000}"}
    return Kind("catalog", count, facts, **options)


def posts(count=60, **options):
    return Kind(
        "journal", count, {"Author": name, "Published": day}, **{"layouts": ("lines",), "paragraphs": 8} | options
    )


def projects(count=30, **options):
    return Kind("work", count, {"Client": name, "Year": lambda n: 2000 + n % 25}, **{"layouts": ("terms",)} | options)
