"""The markup of a generated list: cards, tables, lines, paragraphs, terms, runs and grids, perhaps in sections."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, pairwise

from benchmarks.list_models.invented_records import PROPERTIES, Property, Value, Writer

Record = dict[str, Value]
"""By the keys of its properties, with `link` and `image`."""

FORMS = (
    *["cards"] * 12, *["table"] * 6, "two_rows", "terms", "runs", "runs", *["lines"] * 5, "div_table", "grid",
    "paragraphs", "paragraphs",
)  # fmt: skip

_UTILITY = ("flex", "mt-2", "small", "text-muted", "col", "row", "bold", "inner", "info", "meta", "grey", "p-1")
_FIELDS = ("type", "category", "status", "location")
_MARKS = (" - ", " – ", ": ", ", ", " / ", " @ ")
_MOST_PARTS = 12
_BUTTONS = ("Details", "More", "Save", "Share", "Add to list", "Contact")


class Markup:
    """One site's choices for a list. `shared` are the properties that head a section of records."""

    def __init__(
        self,
        writer: Writer,
        name: str,
        shown: Sequence[Property],
        form: str,
        shared: Sequence[Property],
        *,
        is_plain: bool,
    ):
        r = self.random = writer.random
        self.writer, self.name, self.form, self.shared = writer, name, form, list(shared)
        self.lead, *self.others = [of for of in shown if of not in shared]
        self._naming, self._classes = r.choice(["meaning", "meaning", "mixed", "mixed", "utility", "hash", "none"]), {}
        is_opaque = r.random() < 0.08
        self.labels = {
            of.key: writer.words(1, 1) if is_opaque else r.choice(of.labels[writer.language]) for of in shown
        }
        usual = r.choice(["bare", "bare", "bare", "colon", "pair", "stacked", "icon", "headed"])
        self._styles = {of.key: self._style_for(of, usual) for of in shown}
        self._tags = {of.key: r.choice(["div", "p", "span", "div"]) for of in shown}
        self._linked = {
            of.key
            for of in shown
            if of.values in ("person", "company", "choice", "city", "brand") and r.random() < 0.35
        }
        self._title = r.choice(["h2", "h3", "h3", "h4", "div", "strong", "span"])
        self._item = r.choice([*["li", "div", "div", "article"] * 4, "section", "aside", "figure"])
        # A restaurant's list is a menu too.
        self._prefix = "menu" if r.random() < (0.6 if name == "dish" else 0.04) else name
        self._across = r.choice([2, 3, 3, 4])
        shares = {"image": 0.6, "badge": 0.3, "button": 0.4, "ads": 0.25, "short": 0.12, "wrapped": 0.3, "striped": 0.2}
        shares |= {"featured": 0.3, "vote": 0.12, "paragraphs": 0.4, "rows": 0.25, "divided": 0.25, "notes": 0.4}
        shares |= {"in_cells": 0.07, "numbered": 0.15, "unlinked": 0.15, "pictured": 0.3, "long_title": 0.15}
        shares |= {"inner": 0.1 * (not is_plain)}
        self.has = {part: r.random() < share for part, share in shares.items()}
        self.has["divided"] &= not is_plain
        self.link = r.choice(
            ["title", "title", "title", "title", "whole", "button", "none"]
            if form == "cards"
            else ["title", "title", "button", "none"]
        )
        self._before = r.choice([0, 0, 0, 0, 1, 2])
        if form == "lines" and r.random() < 0.5:  # as in a list of news
            self.others.sort(key=lambda of: of.type != "date")
            self._before = int(bool(self.others) and self.others[0].type == "date")
        self._joined = r.choice(["", "", "", " · ", " | ", " – ", *[", ", ", ", " - ", " – "] * (form == "lines")])
        self._marks = r.sample(_MARKS, r.choice([0, 1, 2])) if form == "lines" and self._joined else []
        if self._marks and self._before and self.others and self.others[0].type == "date":
            self._marks[0] = " "
        self._button, self._section = r.choice(_BUTTONS), r.choice(["flat", "wrapped", "term", "spanning"])
        # A shop's software may call a button by the name of any field.
        self._button_class = r.choice([self.named("save"), f' class="button item_{r.choice(_FIELDS)}_simple"'])
        # A page builder's settings have the names of fields too.
        self._setting = f' data-{r.choice(_FIELDS)}="{r.choice(_UTILITY)}"' * (r.random() < 0.6)
        self._former = r.choice(["<del>{}</del>", "<del>{}</del>", "<s>{}</s>", '<span class="old">{}</span>', "{}"])
        self._citation = r.choice(["{}, “{},” {}.", '{}: "{}", {}.', "{}. {}. {}."])
        self._further = writer.words(1, 1)
        self._heads_rows = r.random() < 0.35
        self._header = r.choice(["thead", "thead", "th", "td", "two", "none", "none"])

    def strip(self) -> None:
        """Leave nothing in a block but its values."""
        self.has = dict.fromkeys(self.has, False) | {part: self.has[part] for part in ("ads", "rows", "divided")}
        self._styles = {key: "bare" if style != "unit" else style for key, style in self._styles.items()}
        self._before *= self.form == "lines"
        self.link = self.random.choice(["title", "title", "none"][2 * (self.form == "citations") :])
        self.link = self.random.choice([self.link, "none"]) if self._marks else self.link
        self._linked = set()

    def _style_for(self, of: Property, usual: str) -> str:
        if of.units and self.random.random() < 0.6:
            return "unit"
        if of.type == "integer" and of.key != "rank" and usual == "bare":
            return self.random.choice(["colon", "icon"])
        if usual == "headed":
            return usual
        if (
            (of.type == "year" or of.values in ("institution", "country", "date"))
            and usual == "bare"
            and self.random.random() < 0.5
        ):
            return "bracketed"
        return usual if of.values != "prose" and self.random.random() < 0.75 else "bare"

    def named(self, key: str) -> str:
        """The class attribute of the elements that hold this."""
        if key not in self._classes:
            r = self.random
            naming = r.choice(["meaning", "utility"]) if self._naming == "mixed" else self._naming
            of = next((of for of in (self.lead, *self.others, *self.shared) if of.key == key), None)
            word = r.choice(of.names).replace("_", "-") if of else key
            word = r.choice([key, self.name.removesuffix("s")]) if key == "item" else word
            self._classes[key] = {
                "meaning": r.choice([word, word, f"{self._prefix}-{word}", f"card__{word}"])
                if self._prefix == self.name
                else f"{self._prefix}-{word}",
                "utility": " ".join(r.sample(_UTILITY, 2)),
                "hash": f"css-{r.getrandbits(24):x}",
                "none": "",
            }[naming]
        return f' class="{self._classes[key]}"' if self._classes[key] else ""

    def html(self, records: Sequence[Record]) -> str:
        if self.form == "grid":
            return self._grid(records)
        if not self.shared:
            return self._in_parts(records) if self.has["divided"] and len(records) > 5 else self._list(records)
        groups = [list(group) for _, group in groupby(records, lambda record: record[self.shared[0].key])]
        if self.form == "table" and len(self.shared) == 1 and self._section in ("spanning", "term"):
            return self._table("".join(map(self._rows_of_section, groups)), self.shared * (self._section == "spanning"))
        return f"<div{self.named('sections')}>{''.join(map(self._section_of, groups))}</div>"

    def _in_parts(self, records: Sequence[Record]) -> str:
        """One list under several headings that say nothing of its records."""
        ends = [0, *sorted(self.random.sample(range(1, len(records)), 2)), len(records)]
        form = "<h2>{}</h2>{}" if self._section in ("flat", "term") else "<section><div>{}</div>{}</section>"
        return "".join(form.format(self.writer.words(1, 3), self._list(records[a:b])) for a, b in pairwise(ends))

    def _section_of(self, records: list[Record]) -> str:
        first, *rest = self.shared
        heading, items = records[0][first.key].text, self._list(records)
        about = "".join(self._value(of, records[0]) for of in rest)
        if self._section == "term" and not rest:
            return f"<dl><dt{self.named(first.key)}>{heading}</dt><dd>{items}</dd></dl>"
        head = f"<h2{self.named(first.key)}>{heading}</h2>"
        if self.has["notes"] and self._section != "flat":
            head = head.replace("h2", "div")
        if self._section == "flat" and not rest:
            return head + items
        head += f'<img src="/s/{len(heading)}.jpg" alt="">' * self.has["pictured"]
        return f"<section{self.named('group')}><div{self.named('head')}>{head}{about}</div><div>{items}</div></section>"

    def _rows_of_section(self, records: list[Record]) -> str:
        heading, rows = records[0][self.shared[0].key].text, [self._cells(record) for record in records]
        if self._section == "spanning":
            return f"<tr><td rowspan={len(rows)}>{heading}</td>{'</tr><tr>'.join(rows)}</tr>"
        return f"<tr><td colspan={len(self.others) + 1}><b>{heading}</b></td></tr><tr>{'</tr><tr>'.join(rows)}</tr>"

    def _list(self, records: Sequence[Record]) -> str:
        write: Callable[[Record], str] = getattr(self, f"_as_{self.form}")
        items = [write(record) for record in records]
        if self.has["striped"]:
            items[1::2] = [item.replace(' class="', ' class="alt ', 1) for item in items[1::2]]
        if self.has["featured"]:
            items = [item.replace(' class="', ' class="top ', int(self.random.random() < 0.6)) for item in items]
        for _ in range(self.has["ads"] * (len(items) // 5) * (self.form in ("cards", "table", "lines"))):
            items.insert(self.random.randrange(1, len(items)), self._advert())
        if self.form in ("table", "two_rows"):
            return self._table("".join(items))
        rows = [items[at : at + self._across] for at in range(0, len(items), self._across)]
        if self.form in ("cards", "paragraphs") and self._item != "li" and self.has["in_cells"]:
            cell = "<td><table><tr><td>{}</td></tr></table></td>" if self.has["wrapped"] else "<td>{}</td>"
            return "<table>" + "".join(f"<tr>{''.join(map(cell.format, row))}</tr>" for row in rows) + "</table>"
        if self.form == "cards" and self._item != "li" and self.has["rows"]:
            items = [f'<div class="row">{"".join(row)}</div>' for row in rows]
        if self.form == "div_table":
            items.insert(0, f'<div class="head">{self._headings("div", self._in_order())}</div>')
        tag = (
            "dl"
            if self.form == "terms"
            else self.random.choice(["ul", "ol"] if self.has["numbered"] else ["ul"])
            if self.form in ("lines", "citations") or (self.form, self._item) == ("cards", "li")
            else "div"
        )
        return f"<{tag}{self.named(self.name.removesuffix('s') + 's')}>{''.join(items)}</{tag}>"

    def _advert(self) -> str:
        text = f'<a href="https://ads.test/{self.random.getrandbits(20)}">{self.writer.words(2, 5)}</a>'
        tag = self._item if self.form == "cards" else "li"
        if self.form == "table":
            return f"<tr><td colspan={len(self.others) + 1}>{text}</td></tr>"
        return f"<{tag}{self.named(self.random.choice(['item', 'promo']))}><div>{text}</div></{tag}>"

    def _text(self, of: Property, record: Record) -> str:
        if of.key not in record:
            return ""
        text = record[of.key].text
        if of.key == "stars":
            return f'<span class="{"star-rating " if self.has["image"] else "rating "}{text}"><i></i><i></i></span>'
        if of.type == "url":
            return f'<a href="{text}">{self.labels[of.key]}</a>'
        if of is self.lead:
            if of.values == "symbol" and self.link != "title":
                return f"<b>{text.replace('X', '<i>X</i>').replace('Y', '<i>Y</i>')}</b>"
            is_cut = self.has["short"] and len(text) > 18 and self.link == "title"
            shown, whole = (text[:16] + "..." if is_cut else text), f' title="{text}"' * self.has["short"]
            return f'<a href="{record["link"].text}"{whole}>{shown}</a>' if self._links_title(record) else text
        if of.key in self._linked and self.link != "whole" and of.type == "text[]":
            return ", ".join(f'<a href="/s/{sum(map(ord, item))}">{item}</a>' for item in record[of.key].truth["all"])
        if of.key in self._linked and self.link != "whole":
            return f'<a href="/{of.names[0] if self.has["image"] else "s"}/{sum(map(ord, text))}">{text}</a>'
        return self._former.format(text) if of.key == "old_price" else text

    def has_link(self, record: Record) -> bool:
        """On some sites, only some records have a page."""
        is_left_out = self.link == "title" and self.has["unlinked"] and sum(map(ord, record["link"].text)) % 3 == 0
        return self.link != "none" and not is_left_out

    def _links_title(self, record: Record) -> bool:
        return self.link == "title" and self.has_link(record)

    def _inline(self, of: Property, record: Record) -> str:
        text, style = self._text(of, record), self._styles[of.key]
        if text and style == "bracketed":
            return f"({text})"
        if text and style == "unit":
            return f"{text} {of.units[self.writer.language]}"
        return f"{self.labels[of.key]}: {text}" if text and style == "colon" and of.type != "url" else text

    def _value(self, of: Property, record: Record) -> str:
        text, tag, named, label = self._inline(of, record), self._tags[of.key], self.named(of.key), self.labels[of.key]
        if of.values == "prose" and text and self._styles[of.key] == "headed":  # other long texts have headings too
            further = "".join(f"<p>{self.writer.words(15, 40)}.</p>" for _ in range(self.random.randint(1, 3)))
            return f"<h5>{label}</h5><p>{text}</p><h5>{self._further}</h5>{further}"
        if of.values == "prose" and text and self.has["paragraphs"]:
            paragraphs = f"<p>{text.replace('. ', '.</p><p>')}</p>"
            return paragraphs if self.form == "terms" and len(self.others) == 1 else f"<div{named}>{paragraphs}</div>"
        forms = {
            "pair": f"<dl><dt>{label}</dt><dd{named}>{text}</dd></dl>",
            "headed": f"<h5>{label}</h5><p>{text}</p>",
            "stacked": f"<div><span{named}>{text}</span> <small>{label}</small></div>",
            "icon": f'<{tag} title="{label}"><i class="icon"></i> <span>{text}</span></{tag}>'
            if self.has["button"]
            else f'<{tag}><i class="icon-{of.names[0]}"></i> {text}</{tag}>',
        }
        return text and forms.get(self._styles[of.key], f"<{tag}{named}>{text}</{tag}> ")

    def _body(self, record: Record, properties: Sequence[Property]) -> str:
        short = [of for of in properties if of.values != "prose" and of.type != "url"][:3] if self._joined else []
        line = self._in_a_line(self._inline(of, record) for of in short)
        rest = "".join(self._value(of, record) for of in properties if of not in short)
        return f"<div{self.named('meta')}>{line}</div>" * bool(line) + rest

    def _in_a_line(self, parts: Iterable[str]) -> str:
        """A line that was typed by hand may have another mark in each gap."""
        marks = (*self._marks, *[self._joined] * _MOST_PARTS)
        first, *rest = [*filter(None, parts)] or [""]
        marked = (f" {part}" if part[0] == "(" else mark + part for mark, part in zip(marks, rest, strict=False))
        return first + "".join(marked)

    def _actions(self, record: Record) -> str:
        own = f'<a{self.named("more")} href="{record["link"].text}">{self._button}</a>' * (self.link == "button")
        is_shown = self.has["button"] and self.link != "whole"
        return (
            own
            + f' <a{self._button_class} href="/login?save={sum(map(ord, record["link"].text))}">♡ Save</a>' * is_shown
        )

    def _as_cards(self, record: Record) -> str:
        image = (
            f'<img src="{record["image"].text}" alt="{record[self.lead.key].text * self.has["wrapped"]}">'
            * self.has["image"]
        )
        if image and self.link != "whole" and self.has_link(record) and not self.has["badge"]:
            image = f'<a href="{record["link"].text}">{image}</a>'
        badge = f"<span{self.named('badge')}>{self.random.choice(['NEW', 'Top', 'Featured'])}</span>"
        name, after = self._text(self.lead, record), self.others[self._before :]
        if self.has["long_title"] and self._title.startswith("h"):  # a subtitle or a short value stands in the heading
            is_short = after and after[0].values != "prose" and self.has["image"]
            name += f" <span>{self._inline(after.pop(0), record) if is_short else self.writer.words(2, 7)}</span>"
        title = f"<{self._title}{self.named(self.lead.key)}>{name}</{self._title}>"
        before = "".join(self._value(of, record) for of in self.others[: self._before])
        body = f"{before}{title}{self._body(record, after)}{self._inner_list() if self.has['inner'] else ''}"
        body = f"<div{self.named('content')}{self._setting}>{body}</div>" if self.has["wrapped"] else body
        html = image + badge * (self.has["badge"] and self.random.random() < 0.4) + body + self._actions(record)
        html = f'<a href="{record["link"].text}">{html}</a>' if self.link == "whole" else html
        if self.has["vote"] and self.link != "whole":
            html = f'<a href="/vote?id={sum(map(ord, record["link"].text))}"><i></i></a>{html}'
        return f"<{self._item}{self.named('item')}>{html}</{self._item}>"

    def _inner_list(self) -> str:
        """More rows than there are records, such as a race's runners or a product's stockists."""
        w, r = self.writer, self.random
        name = w.fake.name if self.has["striped"] else lambda: w.words(1, 2)
        rows = [(name(), r.randint(1, 99)) for _ in range(r.randint(2, 6))]
        if self.has["wrapped"]:
            return (
                "<ul>" + "".join(f"<li><span>{text}</span> <span>{count}</span></li>" for text, count in rows) + "</ul>"
            )
        head = f"<tr><th>{PROPERTIES['word'].labels[w.language][0]}</th><th>{self._further}</th></tr>"
        return (
            f"<table>{head}" + "".join(f"<tr><td>{text}</td><td>{count}</td></tr>" for text, count in rows) + "</table>"
        )

    def _in_order(self) -> list[Property]:
        return [*self.others[: self._before], self.lead, *self.others[self._before :]]

    def _cells(self, record: Record, tag: str = "td") -> str:
        text = self._inline if self._header == "none" and tag == "td" else self._text
        cells = (
            f"<{tag}{self.named(of.key) * self.has['wrapped']}>{text(of, record)}</{tag}>" for of in self._in_order()
        )
        if tag == "td" and self._heads_rows:
            cells = iter([next(cells).replace("<td", "<th").replace("</td>", "</th>"), *cells])
        return "".join(cells) + f"<{tag}>{self._actions(record)}</{tag}>" * (self.link == "button")

    def _headings(self, tag: str, properties: Sequence[Property]) -> str:
        return "".join(f"<{tag}>{self.labels[of.key]}</{tag}>" for of in properties) + f"<{tag}></{tag}>" * (
            self.link == "button"
        )

    def _table(self, rows: str, first: Sequence[Property] = ()) -> str:
        columns = [*first, *self._in_order()]
        th, td = self._headings("th", columns), self._headings("td", columns)
        over = (
            f"<tr><th></th><th colspan={max(1, len(columns) - 1)}>{self.labels[self.lead.key][::-1].title()}</th></tr>"
        )
        header = {
            "thead": f"<thead><tr>{th}</tr></thead>",
            "two": f"<thead>{over}<tr>{th}</tr></thead>",
            "th": f"<tr>{th}</tr>",
            "td": f"<tr>{td.replace('<td>', '<td><b>').replace('</td>', '</b></td>')}</tr>",
        }.get(self._header, "")
        return f"<table{self.named('table')}>{header * (self.form == 'table')}{rows}</table>"

    def _as_table(self, record: Record) -> str:
        return f"<tr{self.named('item') * self.has['image']}>{self._cells(record)}</tr>"

    def _as_div_table(self, record: Record) -> str:
        return f"<div{self.named('item')}>{self._cells(record, 'div')}</div>"

    def _as_two_rows(self, record: Record) -> str:
        first = f"<td>{self._text(self.lead, record)}</td><td>{self._inline(self.others[0], record)}</td>"
        second = self._body(record, self.others[1:]) + self._actions(record) or "–"
        return f"<tr{self.named('item')}>{first}</tr><tr><td colspan=2>{second}</td></tr>"

    def _as_terms(self, record: Record) -> str:
        return (
            f"<dt>{self._text(self.lead, record)}</dt><dd>{self._body(record, self.others)}{self._actions(record)}</dd>"
        )

    def _as_runs(self, record: Record) -> str:
        lines = "".join(
            f"<p{self.named(of.key)}>{text}</p>" for of in self.others if (text := self._inline(of, record))
        )
        if self.has["notes"]:  # as in a page that was written by hand
            for _ in range(self.random.randint(0, 3)):
                points = "".join(f"<li>{self.writer.words(2, 6)}</li>" for _ in range(self.random.randint(2, 6)))
                lines += self.random.choice(
                    [f"<p>{self.writer.words(2, 25)}</p>", f"<h4>{self._further}</h4><ul>{points}</ul>"]
                )
        return f"<h3>{self._text(self.lead, record)}</h3>{lines}" + f"<p>{self._actions(record)}</p>" * (
            self.link == "button"
        )

    def _as_paragraphs(self, record: Record) -> str:
        """As in a page that was typed in an editor: the first line may be in bold, whatever it says."""
        texts = (self._text(of, record) if of is self.lead else self._inline(of, record) for of in self._in_order())
        first, *rest = filter(None, (*texts, self._actions(record) * (self.link == "button")))
        return f"<p>{'<br>'.join([first if self._title == 'span' else f'<strong>{first}</strong>', *rest])}</p>"

    def _as_citations(self, record: Record) -> str:
        shown = [of for of in self.others if of.key in record]
        people = ", ".join(record[of.key].text for of in shown if of.values == "person") or self.writer.fake.name()
        rest = ", ".join(record[of.key].text for of in shown if of.values != "person")
        line = self._citation.format(people, record[self.lead.key].text, rest)
        return f"<li>{line}</li>"

    def _as_lines(self, record: Record) -> str:
        parts = [
            text
            for of in self._in_order()
            if (text := self._text(of, record) if of is self.lead else self._inline(of, record))
        ]
        line = self._in_a_line(parts) if self._joined else " ".join(f"<span>{part}</span>" for part in parts)
        return f"<li{self.named('item')}>{line} {self._actions(record) * (self.link == 'button')}</li>"

    def _grid(self, records: Sequence[Record]) -> str:
        """The first shared property heads the rows, and the second the columns."""
        down, across = (of.key for of in self.shared)
        columns = list(dict.fromkeys(record[across].text for record in records))
        rows, slot = "", self.named("slot") * self.has["rows"]
        for heading, group in groupby(records, lambda record: record[down].text):
            cards = {record[across].text: self._as_cards(record) for record in group}
            cells = "".join(f"<td{slot}>{cards.get(column, '')}</td>" for column in columns)
            if (self.has["featured"] or self.has["rows"]) and self.random.random() < 0.3:
                rows += f"<tr><th>{heading}</th><td{slot} colspan={len(columns)}>{self.writer.words(1, 2)}</td></tr>"
            rows += f"<tr><th{self.named(down)}>{heading}</th>{cells}</tr>"
        header = "".join(f"<th{self.named(across)}>{column}</th>" for column in columns)
        return f"<table><tr><th></th>{header}</tr>{rows}</table>"
