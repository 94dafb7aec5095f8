"""Generated sites with known values, for the ranker to train on beside the real ones.

The real labels cover few types: no phone, link, image or long text, and one kind of list. These cover the rest.
They are never scored on.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from random import Random

from benchmarks.invented_lists import TOPICS, ListDesign
from benchmarks.invented_words import address, code, company, day, name, person, phone, prose, town, word
from gleanery.learn.examples.example import Example
from gleanery.learn.training.dataset import TrainingSite
from gleanery.page import Page
from gleanery.schema import Field, Schema

_WEIGHT = 0.4
_CONTACTS = ("phone", "address", "email", "url")


def one_of(*texts: str) -> Callable[[Random], str]:
    return lambda r: r.choice(texts)


@dataclass(frozen=True, eq=False)
class Fact:
    field: Field
    labels: tuple[str, ...]
    """What sites call it."""
    value: Callable[[Random], str]
    speaks_for_itself: bool = False
    """It may stand with no label."""


def fact(names: str, value: Callable[[Random], str], alone: bool = False, **keys: object) -> Fact:
    field, *labels = names.split("|")
    return Fact(Field(name=field, **keys), tuple(labels), value, alone)


FACTS = (
    fact("phone|Phone|Tel|Telephone", phone, True, type="phone"),
    fact("address|Address|Location", address, True, type="address"),
    fact("street_address|Address|Where", lambda r: address(r).replace(", ", "\n", 1), True),
    fact("birthplace|Birthplace|Born in|Hometown", town),
    fact("publisher|Publisher|Imprint|Verlag", company),
    fact("manufacturer|Manufacturer|Brand|Maker", lambda r: name(r, 1)),
    fact("instructor|Instructor|Taught by|講師", person),
    fact("start_time|Start time|Starts|Time", lambda r: f"{r.randint(1, 11)}:30 pm", True),
    fact("size|Size|Dimensions", lambda r: f"{r.randint(11, 99)} m2"),
    fact("email|Email|E-mail", lambda r: f"{word(r)}@{word(r)}.test", True, type="email"),
    fact("website|Website|Web site|Homepage", lambda r: f"https://www.{word(r)}.test/", True, type="url"),
    fact("price|Price|Our price|Cost", lambda r: f"${r.randint(5, 900)}.{r.choice(['00', '95'])}", True, type="money"),
    fact("cleaning_fee|Cleaning fee|Cleaning", lambda r: f"${r.randint(5, 90)}", type="money"),
    fact("start_date|Start date|Date", day, True, type="date"),
    fact("duration|Duration|Length", lambda r: f"{r.randint(35, 170)} min", True, type="duration"),
    fact("founded|Founded|Established", lambda r: str(r.randint(1850, 2020)), type="year"),
    fact("seats|Seats|Number of seats", lambda r: str(r.randint(2, 300)), type="integer"),
    fact("rating|Rating|Average rating", lambda r: f"{r.randint(1, 4)}.{r.randint(0, 9)}", type="number"),
    fact("category|Category|Type", one_of("Outdoor", "Family", "Classic", "Private", "Modern art")),
    fact("level|Level|Skill level", one_of("Easy", "Advanced", "Beginner"), examples=("Easy", "Advanced")),
    fact("organiser|Organiser|Organiser name", name),
    fact("country|Country|Country of origin", one_of("Peru", "Norway", "Kenya", "New Zealand")),
    fact("hull_material|Hull material|Hull|Material", one_of("Steel", "Oak", "Glass fibre")),
    fact("power|Power|Output", lambda r: f"{r.randint(40, 400)} kW peak", True, labels=("kW",)),
    fact("battery|Battery", lambda r: f"{r.randint(2, 9)}.{r.randint(0, 9)}Ah 18V pack", True, examples=("4.0Ah 12V",)),
    fact("reference|Reference|Ref.|Reference no.", code, examples=("KL-20417", "550123")),
    fact("permit_number|Permit number|Permit|Permit no.", lambda r: str(r.randint(10**6, 10**9))),
    fact("languages|Languages|Language", one_of("Thai", "Dutch", "Greek", "Swahili", "Polish", "Hindi"), many=True),
    fact("amenities|Amenities", lambda r: f"{name(r, 1)} {word(r)}", many=True),
    fact("tags|Tags|Keywords", word, many=True),
)
UNASKED = (
    fact("_|Fax", phone),
    fact("_|Last updated", day),
    fact("_|Shipping", lambda r: f"${r.randint(2, 20)}.50"),
    fact("_|Views", lambda r: str(r.randint(10, 9000))),
    fact("_|Serial", code),
    fact("_|Deposit", lambda r: f"${r.randint(20, 200)}.00"),
    fact("_|Status", one_of("Open", "Closed")),
    fact("_|Contact person", name),
)
# These share one line, with no labels.
IN_BYLINE = (
    fact("company", company),
    fact("author", person),
    fact("location", town),
    fact("genre", one_of("Jazz", "Comedy", "Thriller", "Folk", "Fantasy")),
)
# Around the facts, and each of them.
STYLES = (
    ("<table>{}</table>", "<tr><th>{label}</th><td{names}>{value}</td></tr>"),
    ("<table>{}</table>", "<tr><td><b>{label}</b></td><td{names}>{value}</td></tr>"),
    ("<dl>{}</dl>", "<dt>{label}</dt><dd{names}>{value}</dd>"),
    ("<div>{}</div>", "<div><span>{label}</span><div{names}>{value}</div></div>"),
    ("<div>{}</div>", "<div><div{names}>{value}</div><small>{label}</small></div>"),
    ("<ul>{}</ul>", "<li{names}>{label}: {value}</li>"),
    ("<ul>{}</ul>", "<li><strong>{label}:</strong> <span{names}>{value}</span></li>"),
    ("<div>{}</div>", "<b>{label}:</b> {value}<br>"),
    ("<div>{}</div>", "<h3>{label}</h3><div{names}>{value}</div>"),
)


class Design:
    """The choices that one site makes for all its pages."""

    def __init__(self, seed: int) -> None:
        r = self.random = Random(seed)
        self.brand, self.contact = name(r, 1), f"<p>{address(r)}</p><p>Call us: {phone(r)}</p>"
        self.asked = r.sample(FACTS, r.randint(3, 8))
        if r.random() < 0.2:  # a directory
            self.asked = list(
                dict.fromkeys([*(fact for fact in FACTS if fact.field.type in _CONTACTS), *self.asked[:2]])
            )
        shown = [fact for fact in self.asked if r.random() < 0.85]
        shown += r.sample([fact for fact in FACTS if fact not in self.asked and not fact.speaks_for_itself], 2)
        self.shown = r.sample(shown := shown + r.sample(UNASKED, 2), len(shown))
        self._keep_one_address()
        self.style, self.has_classes = r.choice(STYLES), r.random() < 0.5
        self.labels = {fact: r.choice(fact.labels) for fact in self.shown}
        self.places = {fact: self._place_of(fact) for fact in self.shown}
        self.optional = {fact for fact in self.shown if r.random() < 0.3}
        self.list_form = r.choice([", ", ", ", "<br>", "li", "a", " / "])
        self.heading, self.links_out = r.choice(["h1", "h1", "h2"]), r.choice(["{url}", "Visit website"])
        self.has = {
            part: r.random() < 0.6 for part in ("description", "images", "similar", "reviews", "sidebar", "meta")
        }
        self.headed, self.has_banner = r.random() < 0.6, r.random() < 0.2
        self.topics = r.sample(TOPICS, r.choice([0, 2, 2, 3]))
        self.lists = ListDesign(r)
        self.own_label = r.choice(["", "", f"{name(r, 1)} {word(r)}: "])
        self.former = r.choice(
            ["", "", "<del>{}</del> ", '<span class="price-old">{}</span> ', "<small>Was {}</small> "]
        )
        self.title_form = r.choice(["{} {}"] * 4 + ['<a href="#top">{}</a> — {}', "<b>{}</b> {}"])
        self.is_lead = r.random() < 0.3
        """The description follows the headline, in no block of its own."""
        self.name_label = r.choice(["Title", "Name"]) * (r.random() < 0.12)
        """The name is one more labelled fact, under a heading that all pages have."""
        self.byline = r.sample(IN_BYLINE, r.choice([0, 0, 0, 2, 2, 3]))
        self.asked += [fact for fact in IN_BYLINE if self.byline and r.random() < (0.9 if fact in self.byline else 0.3)]
        self.between = r.choice([" · ", " | ", " - ", " • ", "</span> <span>"])

    def _keep_one_address(self) -> None:
        """Two would be rivals that nothing tells apart."""
        extra = [fact for fact in dict.fromkeys((*self.asked, *self.shown)) if "address" in fact.field.name][1:]
        self.asked, self.shown = ([fact for fact in facts if fact not in extra] for facts in (self.asked, self.shown))

    def _place_of(self, fact: Fact) -> str:
        places = ["labelled"] * 4 + ["bare"] * 4 * fact.speaks_for_itself
        if fact.field.name != "_":
            places += ["class"] * 2 * self.has_classes + ["script"] * (self.random.random() < 0.3)
        return self.random.choice(places)

    def named(self, name: str) -> str:
        return f' class="{name.replace("_", "-")}"' if self.has_classes else ""

    def markup(self, field: Field, texts: list[str]) -> str:
        if field.type == "url":
            return f'<a href="{texts[0]}">{self.links_out.format(url=texts[0])}</a>'
        if field.type == "email" and "{" not in self.links_out:
            return f'<a href="mailto:{texts[0]}">Write to us</a>'
        if field.many and self.list_form == "li":
            return "<ul>" + "".join(f"<li>{text}</li>" for text in texts) + "</ul>"
        if field.many and self.list_form == "a":
            return " ".join(f'<a href="/find/{text}">{text}</a>' for text in texts)
        return self.list_form.join(map(escape, texts)).replace("\n", "<br>").replace(" m2", " m<sup>2</sup>")

    def facts(self, truth: dict[str, list[str]]) -> str:
        r, (around, each) = self.random, self.style
        loose, labelled, state = "", "", {}
        for fact in self.shown:
            if fact in self.optional and r.random() < 0.3:
                continue
            field, place = fact.field, self.places[fact]
            texts = truth[field.name] = list({fact.value(r): 0 for _ in range(r.randint(1, 5) if field.many else 1)})
            value = self.markup(field, texts)
            if field.name == "price" and self.former and r.random() < 0.7:
                value = f"{self.former.format(f'${r.randint(901, 990)}.00')}<span>{value}</span>"
            if place == "class" and not field.many:
                value = self.own_label + value
            if place == "script":
                state[field.name] = texts if field.many else texts[0]
            elif place == "labelled":
                labelled += each.format(label=self.labels[fact], value=value, names=self.named("value"))
            else:
                loose += f"<div{self.named(field.name) if place == 'class' else ''}>{value}</div>"
        return f"<div>{loose}</div>{around.format(labelled)}<script>window.state = {json.dumps(state)}</script>"

    def line(self, truth: dict[str, list[str]]) -> str:
        values = {fact.field.name: fact.value(self.random) for fact in self.byline}
        truth |= {name: [value] for name, value in values.items()}
        return f"<p{self.named('_'.join(values))}><span>{self.between.join(values.values())}</span></p>" * bool(values)

    def card(self) -> str:
        r = self.random
        facts = "".join(f"<p{self.named(f.field.name)}>{f.value(r)}</p>" for f in self.shown if f.speaks_for_itself)
        return f'<li><a href="/{word(r)}"><img src="/thumbs/{word(r)}.jpg">{name(r)}</a>{facts}</li>'

    def page(self, number: int) -> tuple[Page, dict[str, list[str]]]:
        r, has = self.random, self.has
        title, text = name(r, r.randint(2, 4)), [prose(r, r.randint(1, 4)) for _ in range(r.randint(1, 3))]
        headline = self.title_form.format(*title.split(" ", 1))
        title, text = re.sub("<.*?>", "", headline), text[: 1 if self.is_lead else None]
        photos = [f"https://site.test/photos/{word(r)}.jpg" for _ in range(r.randint(2, 5))]
        truth = {
            "name": [title],
            "description": [" ".join(text)] * has["description"],
            "images": photos * has["images"],
            "image": photos[:1] * has["images"],
        }
        gallery = "".join(f'<li><img src="{photo}"></li>' for photo in photos)
        paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in text)
        reviews = "".join(
            f"<div><b>{name(r)}</b> <i>{day(r)}</i><p>{prose(r, 1)}</p></div>" for _ in range(r.randint(2, 4))
        )
        usual = f"{self.brand} {self.random.choice(['Details', 'Directory', 'Listings'])}"
        labelled = self.style[0].format(self.style[1].format(label=self.name_label, value=title, names=""))
        body = (
            (f"<h1>{usual}</h1>{labelled}" if self.name_label else f"<{self.heading}>{headline}</{self.heading}>")
            + self.line(truth)
            + paragraphs * (has["description"] and self.is_lead)
            + f"<ul{self.named('gallery')}>{gallery}</ul>" * has["images"]
            + self.facts(truth)
            + f"{'<h2>Description</h2>' * self.headed}<div{self.named('description')}>{paragraphs}</div>"
            * (has["description"] and not self.is_lead)
            + self.lists.sections(self.topics, truth)
            + f"<h2>Reviews</h2><div{self.named('reviews')}>{reviews}</div>" * has["reviews"]
            + f"<h2>More like this</h2><ul{self.named('related')}>{self.card()}{self.card()}{self.card()}</ul>"
            * has["similar"]
        )
        menu = "".join(f'<li><a href="/{kind}">{kind}</a></li>' for kind in ("Outdoor", "Family", "Classic"))
        meta = (
            f'<meta name="description" content="{title}. {prose(r, 1)}">'
            + f'<meta property="og:image" content="{photos[0]}">' * has["images"]
        )
        tab = usual if self.name_label else self.brand if self.has_banner else f"{title} | {self.brand}"
        html = (
            f'<html lang="en"><title>{tab}</title>{meta * has["meta"]}'
            f'<div><a href="/"><img src="/logo.png">{self.brand}</a><a href="/login">Sign in</a></div>'
            + f"<h1>{self.brand}</h1>" * self.has_banner
            + f"<div{self.named('sidebar')}><h3>Categories</h3><ul>{menu}</ul></div>" * has["sidebar"]
            + f'<div data-id="{r.randint(1000, 9999)}">{body}</div>'
            + f'<div{self.named("footer")}>{self.contact}<a href="https://social.test/us">Follow us</a></div>'
        )
        return Page(html.encode(), f"https://site.test/item/{number}", source=f"{number}.html"), truth


def invented_site(seed: int) -> TrainingSite:
    design = Design(seed)
    fields = [Field(name="name"), *(fact.field for fact in design.asked), *(topic.field for topic in design.topics[1:])]
    fields += [Field(name="description"), Field(name="images", type="image", many=True)][: seed % 4]
    fields += [Field(name="image", type="image")] * (seed % 4 < 2)
    made = [design.page(number) for number in range(design.random.choice([1, 2, 4, 6]))]
    # The first field of a schema with no name may be the headline under another word, or else any fact.
    if seed % 5 == 0:
        fields = sorted(fields[1:], key=lambda field: field.type != "text" or field.many)
    elif seed % 10 == 1:
        fields[0] = Field(name=design.random.choice(["model", "place", "item", "project", "business"]))
        made = [(page, truth | {fields[0].name: truth["name"]}) for page, truth in made]
    examples = [Example({f.name: truth.get(f.name, []) for f in fields}, page.source) for page, truth in made]
    schema = Schema(name="invented", fields={field.name: field for field in fields})
    return TrainingSite(f"invented-{seed}", schema, [page for page, _ in made], examples, weight=_WEIGHT)
