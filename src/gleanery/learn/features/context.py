"""Where a box stands on its page: in site furniture, in a repeated block, near the headline, under which labels."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from enum import IntFlag, auto
from functools import cache, cached_property, lru_cache
from urllib.parse import unquote, urlsplit

from gleanery.heap import learning_cache
from gleanery.learn.align.outline import Box, Outline
from gleanery.learn.columns import Nodes
from gleanery.learn.columns.icons import icon_names
from gleanery.learn.meaning.language_files import language_words
from gleanery.learn.normalise import plain
from gleanery.learn.vocabulary import Similarity, Vocabulary, words_of
from gleanery.page.markup.boilerplate import BOILERPLATE_NAMES, BOILERPLATE_TAGS, BOILERPLATE_WORDS
from gleanery.page.markup.styles import STRUCK_TAGS
from gleanery.page.tree import Element

_HEADINGS = {"h1": 1.0, "h2": 0.6, "h3": 0.4, "h4": 0.2, "h5": 0.2, "h6": 0.2}
_CALLED_A_TITLE = 0.15
_TITLE_NAME = re.compile(r"(?<!sub)(?<!sub-)title|headline|heading", re.IGNORECASE)
_FARTHEST_LABEL = 60
_LONGEST_HEADING = 50
_LARGEST_HEADER = 6  # texts
_SKIPPED_FOR_SUBTITLE = 3
_SHORTEST_IN_COMPOUND = 6
_LINKED_PART = 3  # at least a third of a card's heading is its link

Common = set[tuple[str, str]]
"""The texts that most pages of a sample have in like elements, each after its element's XPath step."""


class Region(IntFlag):
    FURNITURE_TAG = auto()
    FURNITURE = auto()
    ASIDE = auto()
    FORMER = auto()
    STRUCK = auto()
    HIDDEN = auto()
    LINK = auto()
    CONTROL = auto()
    MAIN = auto()
    BOLD = auto()
    HEAD = auto()
    KIND = auto()
    """A block that is named for the kind of record, such as `recipe-card`."""


_BY_TAG = {
    tag: int(mark)
    for mark, tags in {
        Region.FURNITURE_TAG: tuple(BOILERPLATE_TAGS),
        Region.STRUCK: tuple(STRUCK_TAGS),
        Region.LINK: ("a",),
        Region.CONTROL: ("button", "label"),
        Region.MAIN: ("main", "article"),
        Region.BOLD: ("b", "strong"),
        Region.HEAD: ("head",),
    }.items()
    for tag in tags
}
_NAVIGATION = frozenset(BOILERPLATE_NAMES["navigation"].split())
_SITE_METAS = ("og:site_name", "application-name")
_HOME = re.compile(r"/|https?://[^/]+/?")
_TAB = re.compile(r"(?<![a-z])(?:tabs?|accordion)(?![a-z])", re.IGNORECASE)
_STYLES = re.compile(r"(display:\s*none)|line-through")


@learning_cache(50_000)
def marks_in(names: str) -> int:
    """What class names or a heading say of a block."""
    spaced = f" {' '.join(words_of(names))} "
    return sum(mark for mark, pattern in _mark_patterns() if pattern.search(spaced))


def marks_of(box: Box) -> int:
    """What its names say of a block. Navigation is rich in links, and a restaurant's "menu" is not."""
    marks = marks_in(box.names)
    if marks & Region.FURNITURE.value and isinstance(box.node, Element) and box.tag != "a":
        others = " ".join(word for word in words_of(box.names) if word not in _NAVIGATION)
        if not marks_in(others) & Region.FURNITURE.value and not _is_rich_in_links(box.node):
            return marks & ~Region.FURNITURE.value
    return marks


def _is_rich_in_links(element: Element) -> bool:
    linked = sum(len("".join(link.text.split())) for link in element.select("a, button"))
    return 3 * linked >= len("".join(element.text.split()))


def is_aside(names: str) -> bool:
    """Whether class names or a heading mark a block as other records, such as recommendations."""
    return bool(marks_in(names) & Region.ASIDE.value)


@lru_cache(maxsize=1)
def _mark_patterns() -> list[tuple[int, re.Pattern[str]]]:
    def pattern(words: list[str]) -> re.Pattern[str]:
        folded = (" ".join(words_of(word)) for word in words)
        return re.compile("|".join(map(_as_word, folded)))

    marks = (Region.FURNITURE, Region.ASIDE, Region.FORMER, Region.HIDDEN)
    words = {mark: language_words("words")[str(mark.name).lower()] for mark in marks}
    words[Region.FURNITURE] = [*BOILERPLATE_WORDS, *words[Region.FURNITURE]]
    return [(int(mark), pattern(words[mark])) for mark in marks]


def _as_word(word: str) -> str:
    """A long word may end a compound, as in `sitefooter`, but `research` is none."""
    if not word.isascii():
        return word
    return rf"{word} (?:(?<= {word} )|(?<=[a-z]{{3}}{word} ))" if len(word) >= _SHORTEST_IN_COMPOUND else f" {word} "


class Place:
    """What a box takes over from the boxes around it."""

    __slots__ = ("cards", "heading", "label", "marks", "names", "shared", "siblings")

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.marks = 0
        self.heading = 0.0
        self.cards = 0
        """How many linked blocks of one kind stand side by side around it."""
        self.siblings = 1
        self.shared = 0
        """The size of the smallest block that holds both it and the headline."""
        self.names = self.label = vocabulary.nothing


class Surroundings:
    def __init__(self, nodes: Nodes, vocabulary: Vocabulary, common: Common, site_names: Sequence[str]) -> None:
        """None of the `common` texts names this page."""
        self._nodes, self._vocabulary, self._common = nodes, vocabulary, common
        outline = self.outline = nodes.outline
        page, leaves = outline.page, [box for box in outline.boxes if box.text and not box.kids]
        metas = {} if outline.is_record else {
            box.attributes.get("property") or box.attributes.get("name", ""): plain(box.attributes.get("content", ""))
            for box in outline.boxes
            if box.tag == "meta"
        }  # fmt: skip
        is_common = any(box.tag == "title" and (box.step, box.text) in common for box in outline.boxes)
        self.title = "" if outline.is_record or is_common else plain(page.title)
        self.shared_title = metas.get("og:title") or metas.get("twitter:title") or ""
        self.summary = "".join(metas.get(name, "") for name in ("description", "og:description", "keywords"))
        self.address = "" if outline.is_record else "".join(words_of(unquote(page.url or "")))
        self._site = "|".join(site_names)
        self._host = "" if outline.is_record else "".join(words_of(urlsplit(page.url or "").hostname or ""))
        self.size = len(leaves) or 1
        self.repeats = Counter(box.text for box in leaves)
        self.twins = Counter(box.shape for box in outline.boxes)
        self.label_counts = Counter(pairing.label.text for pairing in nodes.pairings)
        self.headline = self._find_headline(common)
        self.headline_text = "" if outline.is_record else plain(self.headline.text)
        self.parent_crumb = nodes.crumb and nodes.crumb.box.core
        after = self.headline.wrapper.order + self.headline.wrapper.leaves
        following = (box for box in leaves[after : after + _SKIPPED_FOR_SUBTITLE] if any(map(str.isalpha, box.text)))
        self.subtitle_order = next((box.order for box in following), None)
        self.above_headline = set(self.headline.upwards())
        headings = [box for box in leaves if len(box.text) <= _LONGEST_HEADING and vocabulary.knows(box.text)]
        self._label_orders = [box.order for box in headings]
        self._labels = [vocabulary.of_label(box.text) for box in headings]
        self._places: dict[Box, Place] = {}
        self._alike: dict[Box, Counter[str]] = {}
        self.count_in_source = cache(lambda text: page.body.count(text.encode()))

    def place(self, box: Box) -> Place:
        if (place := self._places.get(box)) is None:
            place = self._places[box] = self._place_under(self.place(box.parent) if box.parent else None, box)
        return place

    @cached_property
    def facts(self) -> list[tuple[Box, list[int]]]:
        """The boxes of the page's own that stand by a field's label, each with the places of those fields."""
        labelled = (pairing for pairing in self._nodes.pairings if pairing.label.strength >= 0.4)
        found = [
            (pairing.value_box, (likeness >= 0.8).nonzero()[0].tolist())
            for pairing in labelled
            if (likeness := self._vocabulary.of_label(pairing.label.text)[0]).max(initial=0) >= 0.8
        ]
        apart = Region.FURNITURE_TAG | Region.ASIDE
        return [pair for pair in found if not (self.place(pair[0]).cards or self.place(pair[0]).marks & apart)]

    @cached_property
    def common_blocks(self) -> list[tuple[str, Box]]:
        """The labelled blocks whose first and last texts are the same on most pages, each after its label."""

        def is_common(box: Box, end: int) -> bool:
            return is_common(box.kids[end], end) if box.kids else (box.step, box.text) in self._common

        blocks = ((pairing.label.text, pairing.value_box) for pairing in self._nodes.pairings)
        return [(label, box) for label, box in blocks if box.leaves > 2 and is_common(box, 0) and is_common(box, -1)]

    @cached_property
    def has_wordless_headline(self) -> bool:
        """It is a code, and the record's name may stand under it."""
        return " " not in self.headline.text and any(map(str.isdigit, self.headline.text))

    def names_site(self, text: str) -> bool:
        """Whether the text is the site's own name, or a part of it."""
        return 2 < len(text) < 60 and (plain(text) in self._site or ("".join(words_of(text)) or "?") in self._host)

    def holds_site_name(self, text: str) -> bool:
        """Whether the site's name stands within the text, as in "Welcome to Acme"."""
        return any(len(name) > 2 and name in plain(text) for name in self._site.split("|"))

    def own_names(self, box: Box) -> Similarity:
        """By the names of the box, of the wrappers that hold nothing else, and of an icon just before it."""
        if self._is_whole_record(box):
            return self._vocabulary.nothing
        names = []
        outer = box
        for outer in box.upwards():
            names.append(outer.names)
            if not outer.parent or outer.parent.core is not box.core or not box.text:
                break
        pictures = icon_names(box, outer)
        own = self._vocabulary.of_names(" ".join(names))
        return self._vocabulary.best((own, self._vocabulary.of_icon(pictures))) if pictures else own

    def label_before(self, box: Box) -> Similarity:
        """The fields' labels shortly before the box in reading order, each the weaker the farther back it stands."""
        end = bisect_left(self._label_orders, box.order)
        return self._vocabulary.best(
            self._labels[at] * (1 - math.log(distance) / math.log(_FARTHEST_LABEL))
            for at in range(max(0, end - 6), end)
            if (distance := box.order - self._label_orders[at]) < _FARTHEST_LABEL
        )

    def _is_whole_record(self, box: Box) -> bool:
        """Such a block's classes name the record's categories and tags, and not what the block holds."""
        return box.leaves > _LARGEST_HEADER and box in self.above_headline and not self.outline.is_record

    def _place_under(self, outer: Place | None, box: Box) -> Place:
        vocabulary, place = self._vocabulary, Place(self._vocabulary)
        place.shared = box.leaves
        if outer is None or box.parent is None:
            return place
        names, marks = box.names, _BY_TAG.get(box.tag, 0)
        # What a block around most of the page is called says nothing of any value in it.
        if names and (2 * box.leaves < self.size or self.size < 30) and box.tag != "body":
            marks |= marks_of(box) | Region.KIND.value * vocabulary.names_kind(names)
            place.names = vocabulary.nothing if self._is_whole_record(box) else vocabulary.of_names(names)
        if style := _STYLES.search(box.attributes.get("style", "")):
            marks |= Region.HIDDEN.value if style[1] else Region.STRUCK.value
        if "hidden" in box.attributes:
            marks |= Region.HIDDEN.value
        if marks & Region.HIDDEN.value and (box.attributes.get("role") == "tabpanel" or _TAB.search(names)):
            marks &= ~Region.HIDDEN.value  # a reader opens it with a click
        if box.tag == "footer" and any(it.tag == "article" and it in self.above_headline for it in box.upwards()):
            marks &= ~(Region.FURNITURE_TAG | Region.FURNITURE).value  # the record's own, with its tags and its date
        if box in self.above_headline:
            marks &= Region.KIND.value | Region.MAIN.value | Region.LINK.value | Region.BOLD.value | Region.HEAD.value
        else:
            place.shared = outer.shared
        if (label := self._nodes.labels.get(box.core)) and label.strength >= 0.7:
            place.label = vocabulary.of_label(label.text)
            marks |= marks_in(label.text) & Region.ASIDE.value
        place.marks = marks | (
            outer.marks if box.leaves <= 6 and box.parent.leaves <= 6 else outer.marks & ~Region.FORMER.value
        )
        place.heading = _HEADINGS.get(box.tag, outer.heading)
        fading = 1.0 if box.parent.core is box.core else 0.85
        place.names = vocabulary.best((place.names, _faded(outer.names, fading, vocabulary)))
        place.label = vocabulary.best((place.label, _faded(outer.label, fading, vocabulary)))
        place.siblings, place.cards = outer.siblings, outer.cards
        if len(box.parent.kids) > 1 and box not in self.above_headline:
            if box.parent not in self._alike:
                self._alike[box.parent] = Counter(map(_build, box.parent.kids))
            alike = self._alike[box.parent][_build(box)]
            place.siblings = max(place.siblings, alike)
            if alike > max(1, place.cards) and box.leaves > 1 and _is_card(box):
                place.cards = alike
        return place

    def _find_headline(self, common: Common) -> Box:
        def fitness(box: Box) -> float:
            text = plain(box.text)
            echo = max(
                (len(text) / len(title) for title in (self.title, self.shared_title) if text in title and title),
                default=0,
            )
            return (
                echo
                + max(map(_rank_as_heading, (box, box.parent or box))) * (0.9 if echo else 0.4)
                - 0.3 * (box.core.tag == "a")
                - (text[:1] in "([")
                - 2 * ((box.step, box.text) in common)
                - 0.5 * (box.text.count("\n") > 1)
                - (echo > 0 and self.names_site(box.text))
            )

        boxes = [box for box in self.outline.boxes if 2 < len(box.text) < 250 and box.tag not in ("title", "head")]
        return max(boxes, key=fitness, default=self.outline.boxes[0])


def _rank_as_heading(box: Box) -> float:
    """A page with no heading tags still calls its headline a title."""
    is_called_so = box.leaves <= 2 and _TITLE_NAME.search(box.attributes.get("class", "")) is not None
    return _HEADINGS.get(box.tag, _CALLED_A_TITLE * is_called_so)


def site_names_in(outlines: Sequence[Outline]) -> list[str]:
    """Return what most of the pages call their site. Some put their own titles in the logo, for search engines."""
    counts = Counter(name for outline in outlines if not outline.is_record for name in _site_names(outline))
    return [name for name, count in counts.items() if 2 * count > len(outlines)]


def _site_names(outline: Outline) -> dict[str, None]:
    """Where a page names its site: in its metadata, its link to the home page, its logo and its copyright line."""
    names = []
    for box in outline.boxes:
        if box.tag == "meta" and (box.attributes.get("property") or box.attributes.get("name")) in _SITE_METAS:
            names.append(box.attributes.get("content", ""))
        elif box.tag == "a" and _HOME.fullmatch(box.attributes.get("href", "")):
            names += [box.text, *(inner.attributes.get("alt", "") for inner in box.children)]
        elif box.tag == "img" and "logo" in box.attributes.get("src", "")[:200].lower():
            names.append(box.attributes.get("alt", ""))
        elif not box.kids and len(box.text) < 120 and ("©" in box.text or "opyright" in box.text):
            names.append(box.text)
    return dict.fromkeys(plain(name[:120]) for name in names)


def _build(box: Box) -> str:
    return box.step + (box.kids[0].step if box.kids else "")


def _is_card(box: Box) -> bool:
    """It leads to another page by a picture or a heading, and is no labelled row."""
    if box.kids and (box.kids[0].tag in ("th", "dt") or box.kids[0].text.endswith((":", "："))):
        return False
    if (box.tag == "a" and box.leaves > 2) or box.node.select_one("a img, a h2, a h3"):
        return True
    link = box.node.select_one("h2 a, h3 a, h4 a")
    # A label may link to the meaning of one of its words.
    return bool(link and link.parent and _LINKED_PART * len(link.text.strip()) >= len(link.parent.text.strip()))


def _faded(likeness: Similarity, share: float, vocabulary: Vocabulary) -> Similarity:
    return likeness if share == 1 or likeness is vocabulary.nothing else likeness * share
