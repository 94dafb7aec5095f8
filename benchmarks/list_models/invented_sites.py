"""Generated sites: a list among menus and other lists, or pages that lack the list that is sought."""

from random import Random

from benchmarks.invented_words import word
from benchmarks.list_models.invented_markup import FORMS, Markup, Record
from benchmarks.list_models.invented_records import DATA, PROPERTIES, Property, Value, Writer
from benchmarks.list_models.sites import ListSite
from gleanery.page import Page
from gleanery.schema import Field

_SUBSTITUTED = 0.3  # how often a field that the records lack is asked for in place of one that they show
_FAMILIES = {
    "person": "person", "city": "place", "country": "place", "address": "place", "station": "place", "venue": "place",
    "code": "code", "isbn": "code", "version": "code", "email": "email", "month": "date", "weekday": "date",
    "clock": "date", "colour": "colour", "material": "material", "fuel": "fuel", "employment": "employment",
}  # fmt: skip
_WORDY = frozenset({"person", "place", "colour", "material", "fuel", "employment"})  # a brand may be called so
_LINK_NAMES = ("link", "link", "url", "url", "_page", "detail_url")
_CITED = ("paper", "talk", "book", "document")
_OTHER_HEADINGS = ("Related", "Popular", "You may also like", "Latest", "See also", "More from us", "Archive")


def _family_of(of: Property) -> str:
    """Return the kind of value that its looks alone show, or "" if it might be many things."""
    if of.type in ("integer", "number", "year") or of.key in ("size", "floor", "stars"):
        return "number"
    if of.type in ("money", "area", "date", "duration", "phone"):
        return of.type
    return _FAMILIES.get(of.values, "date" if of.key == "ago" else "")


class _List:
    def __init__(self, writer: Writer, name: str, keys: str, most: int = 8, *, is_plain: bool = False) -> None:
        r = writer.random
        self.writer, self.name = writer, name
        lead, *others = (PROPERTIES[key] for key in keys.split())
        kept = r.sample(others, min(len(others), most - 1, r.randint(2, 8)))
        shown = [lead, *(sorted(kept, key=others.index) if r.random() < 0.6 else kept)]
        shown[1:] = sorted(shown[1:], key=lambda of: of.key != "rank")
        price, former = PROPERTIES["price"], PROPERTIES["old_price"]
        if price in others and r.random() < (0.6 if former in others else 0.2):  # some of its records are on sale
            shown = [of for of in shown if of not in (price, former)]
            at = r.randint(1, len(shown))
            shown[at:at] = r.choice([[former, price], [price, former]])
        self.absent = [of for of in others if of not in shown]
        form = r.choice(FORMS) if len(shown) > 2 else r.choice(["cards", "lines", "table", "terms"][: 2 * len(shown)])
        if name in _CITED and len(shown) > 2 and r.random() < 0.3:
            form, shown = "citations", [of for of in shown if of.values != "prose" and of.type != "url"]
        heads = [of for of in shown[1:] if of.may_head][: len(shown) - 2] * (not is_plain)
        form = "grid" if len(heads) > 1 and r.random() < 0.35 else form
        shared = heads[:2] if form == "grid" else heads[:1] * (r.random() < 0.45)
        if form == "grid" and len(shared) < 2:
            form, shared = "cards", []
        elif form in ("cards", "table") and len(shown) > 4 and not is_plain and r.random() < 0.1:
            shared = [of for of in shown if of.type in ("text", "address")][:2][: len(shown) - 3]
        self.shown, self.markup = shown, Markup(writer, name, shown, form, shared, is_plain=is_plain)
        self.markup.link = "none" if self.markup.form == "citations" else self.markup.link
        self._links_out = r.random() < 0.1
        self._in_section = r.choice([0.4, 0.6, 0.8])
        self._gaps = {of.key: r.choice([0, 0, 0, 0.15, 0.5]) for of in self.markup.others}
        if former in self.markup.others:
            self._gaps |= {former.key: r.choice([0, 0.3, 0.6]), price.key: 0}

    def records(self, count: int) -> list[Record]:
        r, shared, records = self.writer.random, self.markup.shared, []
        columns = (
            list({value.text: value for value in (self.writer.value(shared[-1], 0) for _ in range(4))}.values())
            if shared
            else []
        )
        for place in range(count):
            record = {
                of.key: self.writer.value(of, place) for of in self.shown if r.random() >= self._gaps.get(of.key, 0)
            }
            if {"price", "old_price"} <= record.keys():
                pair = sorted((record["price"], record["old_price"]), key=lambda value: value.truth["amount"])
                record["price"], record["old_price"] = pair
            is_in_section = (
                place % len(columns) if self.markup.form == "grid" else place and r.random() < self._in_section
            )
            if is_in_section:
                record |= {of.key: records[-1][of.key] for of in shared}
            if self.markup.form == "grid":
                record[shared[1].key] = columns[place % len(columns)]
            number = r.getrandbits(20)
            slug = "-".join(record[self.shown[0].key].text.lower().split()[:4]) if self.writer.language == 0 else ""
            for key, path in (
                ("link", f"/{self.name}/{number}/{slug * slug.replace('-', '').isalnum()}"),
                ("image", f"/i/{number}.jpg"),
            ):
                host = f"https://w{number}.test" * self._links_out
                record[key] = Value(host + path, {"exactly": [(host or "https://list.test") + path]})
            records.append(record)
        return records

    def fields(self, *, are_all: bool) -> dict[str, Field]:
        """What a user might ask for, by the keys of the records."""
        r = self.writer.random
        lead, *others = self.shown
        asked = r.sample(others, min(len(others), r.randint(1, 5)))
        asked = [lead, *(sorted(asked, key=others.index) if r.random() < 0.6 else asked)]
        asked += [of for of in others if of.key in ("price", "old_price") and of not in asked and r.random() < 0.7]
        asked = list(self.shown) if are_all else asked
        if r.random() < _SUBSTITUTED and (stand_ins := self._unlike(asked[-1])):
            # A field of another type finds no column, and so teaches nothing.
            asked[-1] = r.choices(
                stand_ins, [{"text": 4, "integer": 1, "number": 3}.get(of.type, 0.1) for of in stand_ins]
            )[0]
        unlike = [of for of in PROPERTIES.values() if of.type == "text" and of.has_real_words and of not in self.shown]
        asked += [of for of in r.sample(unlike, r.random() < 0.3) if of not in self.absent]  # the page doesn't say it
        if all(of.values not in ("code", "isbn") for of in self.shown) and r.random() < 0.1:  # a date is none
            asked += [of for of in [PROPERTIES["sku"]] if of not in self.absent]
        for of in r.sample(self.absent, min(len(self.absent), r.choice([0, 0, 0, 0, 1, 1 if are_all else 2]))):
            asked.insert(r.randint(1, len(asked)), of)
        if not are_all and r.random() < 0.25:  # a schema that was written for the record's own page
            foreign = r.sample(
                [of for of in PROPERTIES.values() if of.values not in {own.values for own in self.shown}], 4
            )
            asked = list({of.key: of for of in (*asked, *self.absent, *foreign)}.values())
            asked[1:] = r.sample(asked[1:], len(asked) - 1)
        fields: dict[str, Field] = {}
        for of in asked:
            names = [*of.names, *(["name"] * 3 * (of is lead and of.values in ("company", "city")))]
            if are_all and of.type == "text" and of in self.shown and r.random() < 0.2:
                names = [word(r)]  # a name that tells nothing
            if free := [name for name in names if all(name != field.name for field in fields.values())]:
                fields[of.key] = Field(name=r.choice(free), type=of.type.removesuffix("[]"), many="[" in of.type)
        if r.random() < 0.7:
            fields["link"] = Field(name=r.choice(_LINK_NAMES), type="url")
        if r.random() < 0.2:
            fields["image"] = Field(name=r.choice(["image", "photo", "thumbnail"]), type="image")
        return fields

    def _unlike(self, spare: Property) -> list[Property]:
        """Return the properties that the records lack, and for which no reader would take the spare one's values."""
        own = _family_of(spare)
        families = {_family_of(of) for of in self.shown}
        return [of for of in PROPERTIES.values() if own and of.type != "url" and _family_of(of) not in families - {""}
                and (_family_of(of) or own not in _WORDY) and of not in self.shown]  # fmt: skip

    def filter_bar(self) -> str:
        """Links that narrow the list by one of its kind's properties, whether or not the records show it."""
        choices = [of for of in (*self.markup.others, *self.absent) if of.may_head]
        if not choices or self.writer.random.random() < 0.75:
            return ""
        of = self.writer.random.choice(choices)
        links = " ".join(f'<a href="?f={n}">{self.writer.value(of, n).text}</a>' for n in range(3))
        return f'<div class="{of.names[0]}-links"><span>{of.labels[self.writer.language][0]}:</span> {links}</div>'

    def truth(self, record: Record, fields: dict[str, Field]) -> dict[str, object]:
        markup = self.markup
        unseen = {
            "link": not markup.has_link(record),
            "image": not (markup.has["image"] and markup.form in ("cards", "grid")),
        }
        return {
            field.name: record[key].truth if key in record and not unseen.get(key) else None
            for key, field in fields.items()
        }


def invented_site(seed: int) -> ListSite:
    """Every second site is small: a few bare values to a record, all of which are asked for, and little around them."""
    writer, is_small = Writer(r := Random(seed)), seed % 2 == 1
    purpose = r.choices(["list", "nested", "other list", "detail"], [12, 10 if is_small else 3, 1, 1])[0]
    is_nested = purpose == "nested"
    kinds = DATA["nested" if is_nested else "kinds"]
    name = r.choice(sorted(kinds))
    own = _List(writer, name, kinds[name], r.randint(2, 4) if is_small else 8, is_plain=is_nested)
    if is_small:
        own.markup.strip()
    fields = own.fields(are_all=is_small)
    frame = _Frame(writer, name, has_related=purpose == "detail" or r.random() < 0.4, is_small=is_small)
    unlike = [kind for kind, keys in kinds.items() if 3 * len(fields.keys() & keys.split()) <= len(fields)]
    unlike = [kind for kind in unlike if kind != name]
    wanted = r.choice([0, 0, 1] if is_small else [0, 1, 1, 2]) + (purpose == "other list")
    others = [_List(writer, kind, kinds[kind], 4, is_plain=True) for kind in r.sample(unlike, min(len(unlike), wanted))]
    # A list that is built like the right one, and that only its heading tells apart.
    twin = r.choice(unlike).title() if is_nested and unlike and r.random() < 0.3 else ""
    is_there = purpose == "list" or (is_nested and r.random() < 0.75)
    in_record, is_first = is_nested and not twin and r.random() < 0.35, r.random() < 0.6
    is_named = any(name[:-1] in own.markup.named(key) for key in ("item", name.removesuffix("s") + "s"))
    is_headed = is_nested and (bool(twin) or r.random() < (0.4 if is_named else 0.9))
    count = r.choice([2, 2, 3, 5] if is_nested else [2, 3, 5, 9, 14] if is_small else [3, 6, 10, 16])
    names_kind, paragraphs = purpose == "list" and r.random() < 0.3, r.choice([0, 0, 1, 3]) * (purpose == "list")
    pool = own.records(count + 6) if is_nested and r.random() < 0.4 else []  # the same actors play in several films
    has_alike = purpose == "list" and count > 5 and not own.markup.shared and r.random() < 0.35
    pages, truth, filter_bar = [], [], "" if is_nested else own.filter_bar()
    for number in range(r.randint(3, 4) if is_nested else r.choice([1, 1, 2] if is_small else [1, 1, 2, 3])):
        size = (count + r.randint(0, 2)) * (is_there and (not number or not is_nested or r.random() < 0.8))
        records = pool[number : number + size] if pool else own.records(size)
        parts = [f"<h2>{of.name.title()}</h2>{of.markup.html(of.records(r.randint(2, 7)))}" for of in others]
        parts += [f"<h2>{twin}</h2>{own.markup.html(own.records(count + 1))}"] if twin else []
        if records:
            heading = f"<h2>{name.title()}</h2>" * is_headed
            parts.insert(0 if is_first else len(parts), heading + filter_bar + own.markup.html(records))
        has_details = purpose == "detail" or (is_nested and not is_small)
        about = _detail(own if purpose == "detail" else frame.related, writer) if has_details else ""
        body = "".join(f"<section>{part}</section>" if frame.has["sections"] else part for part in parts)
        alike = own.markup.html(own.records(3)) if has_alike else ""
        about += "".join(f"<p>{writer.words(15, 40)}.</p>" for _ in range(paragraphs))
        html = frame.around(f"<h1>{f'{name.title()}s' if names_kind else writer.words(1, 4)}</h1>{about}{body}", alike)
        pages.append(Page(html.encode(), f"https://list.test/{number}"))
        truth.append([own.truth(record, fields) for record in records])
    record = Field(name=name, many=True, fields={field.name: field for field in fields.values()})
    return ListSite(f"invented-{seed}", "invented", record, pages, truth, is_nested, "#content" * in_record)


def _detail(of_list: _List, writer: Writer) -> str:
    """One record's labelled values and its prose."""
    (record,) = of_list.records(1)
    shown: list[Property] = [of for of in of_list.shown[1:] if of.key in record]
    forms = (
        ("table", "<tr><th>{}</th><td>{}</td></tr>"),
        ("dl", "<dt>{}</dt><dd>{}</dd>"),
        ("ul", "<li><b>{}:</b> {}</li>"),
    )
    tag, row = forms[len(of_list.shown) % len(forms)]
    rows = "".join(row.format(of_list.markup.labels[of.key], record[of.key].text) for of in shown)
    return f"<{tag}>{rows}</{tag}>" + "".join(
        f"<p>{writer.words(15, 40)}.</p>" for _ in range(writer.random.randint(0, 3))
    )


class _Frame:
    """What stands around each page's content: menus, filters, other records, a pager and a footer."""

    def __init__(self, writer: Writer, name: str, *, has_related: bool, is_small: bool) -> None:
        r = self._random = writer.random
        self._language = writer.locale[:2]
        self.has = {part: r.random() < 0.5 for part in ("tags", "sections", "filters", "same")} | {
            "related": has_related
        }
        kind = name if name in DATA["kinds"] else r.choice(sorted(DATA["kinds"]))
        self.related = _List(writer, kind, DATA["kinds"][kind], 4, is_plain=True)
        self._teasers = _List(writer, kind, DATA["kinds"][kind], 2, is_plain=True)

        def menu(count: int, tail: str = "") -> str:
            items = (
                f'<li><a href="/c/{r.getrandbits(12)}">{writer.words(1, 2)}</a>{tail.format(r.randint(1, 99))}</li>'
                for _ in range(count)
            )
            return f"<ul>{''.join(items)}</ul>"

        groups = "".join(
            f"<div><h4>{writer.words(1, 1)}</h4>{menu(r.randint(2, 5))}</div>" for _ in range(r.randint(1, 3))
        )
        self._top, self._bottom = (
            self._part("nav", "menu", menu(r.randint(3, 12))),
            self._part("footer", "footer", groups),
        )
        self._filters = (
            self._part("aside", "filters", menu(r.randint(4, 14), " <span>({})</span>")) * self.has["filters"]
        )
        if r.random() < 0.5:
            limits = (self.related.writer.value(PROPERTIES["price"], 0).text for _ in range(r.randint(4, 12)))
            under, path = r.choice(["&lt;", writer.words(1, 2)]), r.choice(["?max=", "/under/"])
            facets = "".join(
                f'<li><a href="{path}{n}">{under} {limit}</a> ({r.randint(1, 99)})' for n, limit in enumerate(limits)
            )
            self._filters += f"<ul>{facets}</ul>"
        if is_small:
            self._top, self._bottom = self._part("nav", "menu", menu(2)), ""
            self._filters *= r.random() < 0.5
            self.has["related"] &= r.random() < 0.5
        self._heading = r.choice(_OTHER_HEADINGS)
        self._side = self._teasers.markup.html(self._teasers.records(r.randint(3, 8)))

    def _part(self, tag: str, name: str, html: str) -> str:
        return (
            f"<{tag}>{html}</{tag}>"
            if self.has["tags"]
            else f'<div class="{name if self.has["sections"] else "box"}">{html}</div>'
        )

    def around(self, content: str, alike: str) -> str:
        """`alike` has other records in the markup of the page's own list."""
        side = self._side if self.has["same"] else self._teasers.markup.html(self._teasers.records(4))
        related = self._part("aside", "related", f"<h3>{self._heading}</h3>{alike or side}")
        related *= self.has["related"] or bool(alike)
        pager = "".join(f'<a href="?page={number}">{number}</a> ' for number in range(1, 5))
        tag = "main" if self.has["tags"] else "div"
        main = f'<{tag} id="content">{content}</{tag}><div class="pages">{pager}</div>'
        body = f"{self._top}{self._filters}{main}{related}{self._bottom}"
        return f'<!doctype html><html lang="{self._language}"><meta charset=utf-8><body>{body}'
