"""The long lists of generated sites: under headings, in groups, and with markup within their items."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from benchmarks.invented_words import name, phrase, prose
from gleanery.schema import Field

Parts = tuple[str, str, str]
"""An item's lead, its main words and a note. Only the main words are always there."""


@dataclass(frozen=True, eq=False)
class Topic:
    field: Field
    headings: tuple[str, ...]
    item: Callable[[Random], Parts]


def topic(names: str, item: Callable[[Random], Parts], *examples: str) -> Topic:
    field, *headings = names.split("|")
    return Topic(Field(name=field, many=True, examples=examples), tuple(headings), item)


def _sometimes(r: Random, text: str) -> str:
    return text if r.random() < 0.5 else ""


def _counted(r: Random) -> Parts:
    return f"{r.randint(1, 12)} x", phrase(r, 1, 4), _sometimes(r, f"({phrase(r, 1, 3)})")


def _sentence(r: Random) -> Parts:
    return _sometimes(r, name(r, 1)), phrase(r, 3, 9), _sometimes(r, prose(r, 1))


def _short(r: Random) -> Parts:
    return name(r, 1), phrase(r, 1, 3), _sometimes(r, f"and {phrase(r, 1, 2)}")


TOPICS = (
    topic("parts|Parts|Parts list|Included parts", _counted),
    topic("supplies|Supplies|Supplies needed", _counted, "4 x wood screws", "1 x hinge (brass)"),
    topic("requirements|Requirements|Our requirements", _sentence),
    topic("duties|Duties|Your duties", _sentence, "Plan the week's work with the team, and report on it."),
    topic("highlights|Highlights|Top highlights", _short),
    topic("services|Services|Our services", _short, "Free parking", "Late check-out and breakfast"),
    topic("stops|Stops|Stops on the way", lambda r: (f"Day {r.randint(1, 9)}", name(r), prose(r, 1))),
)
# Around a group's items, and each of them.
_FORMS = (
    *[("<ul>{}</ul>", "<li{names}>{}</li>")] * 4,
    ("<ol>{}</ol>", "<li{names}><p>{}</p></li>"),
    ("<div>{}</div>", "<div{names}>{}</div>"),
    ("<div>{}</div>", "<p{names}>{}</p>"),
    ("<table>{}</table>", "<tr{names}><td>{}</td></tr>"),
)
_PARTS = (
    *[("{}", "{}", "{}")] * 2,
    *[('<span class="{own}-lead">{}</span>', '<span class="{own}-name">{}</span>', '<i class="{own}-note">{}</i>')] * 2,
    ("<strong>{}</strong>", "{}", "{}"),
    ("<span>{}</span>", "<span>{}</span>", "{}"),
    ("{}", '<a href="/about">{}</a>', "<em>{}</em>"),
)
_SHARES_OF_SITES = {"groups": 0.5, "wrapper": 0.7, "jumps": 0.3, "copy": 0.15, "script": 0.2, "count": 0.1}


class ListDesign:
    """The choices that one site makes for all its lists."""

    def __init__(self, r: Random) -> None:
        self.random, self.form, self.parts = r, r.choice(_FORMS), r.choice(_PARTS)
        self.has_classes = r.random() < 0.6
        self.heading = r.choice(["h2", "h3", "h3", "strong"])
        self.headings = {topic: r.choice(topic.headings) for topic in TOPICS}
        self.has = {part: r.random() < share for part, share in _SHARES_OF_SITES.items()}
        self.is_headed = not self.has_classes or not self.has["wrapper"] or r.random() < 0.8
        self.intro = r.choice(["", "", "<div><button>Print</button> <button>Share</button></div>"])
        self.group = r.choice(
            ["<h4>{}</h4>{}", "<div><h4>{}</h4>{}</div>", "<p><b>{}:</b></p>{}", "<ul><li>{}{}</li></ul>"]
        )

    def sections(self, topics: Sequence[Topic], truth: dict[str, list[str]]) -> str:
        jumps = "".join(f'<li><a href="#{topic.field.name}">{self.headings[topic]}</a></li>' for topic in topics)
        ordered = sorted(topics, key=self.headings.__getitem__)
        return f"<ul>{jumps}</ul>" * self.has["jumps"] + "".join(self._section(topic, truth) for topic in ordered)

    def _named(self, name: str) -> str:
        return f' class="{name}"' if self.has_classes else ""

    def _section(self, topic: Topic, truth: dict[str, list[str]]) -> str:
        r, own = self.random, topic.field.name
        count = r.choice([1, 2, 3]) if self.has["groups"] else 1
        groups = [[topic.item(r) for _ in range(r.randint(2, 7))] for _ in range(count)]
        truth[own] = [" ".join(filter(None, item)) for group in groups for item in group]
        lists = [self._list(own, group) for group in groups]
        html = "".join(self.group.format(name(r), part) for part in lists) if count > 1 else lists[0]
        if self.has["copy"]:
            html = f"<div>{html}</div><div hidden>{self._list(own, [topic.item(r) for _ in truth[own]])}</div>"
        heading = self.headings[topic] + f" ({len(truth[own])})" * self.has["count"]
        html = f"<{self.heading}>{heading}</{self.heading}>" * self.is_headed + self.intro + html
        state = json.dumps({own: [main for group in groups for _, main, _ in group]})
        html += f"<script>window.tracking = {state}</script>" * self.has["script"]
        return f"<section{self._named(own)}>{html}</section>" if self.has["wrapper"] else html

    def _list(self, own: str, items: list[Parts]) -> str:
        (around, each), one = self.form, own.removesuffix("s") if self.has_classes else "entry"
        texts = (
            " ".join(form.format(part, own=one) for form, part in zip(self.parts, item, strict=True) if part)
            for item in items
        )
        return around.format("".join(each.format(text, names=self._named(one)) for text in texts))
