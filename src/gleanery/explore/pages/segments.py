"""A page as a reader skims it: its pieces of text, and whether each is the page's own, a menu's or a list's."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal
from zlib import crc32

from gleanery.page import Page
from gleanery.page.markup.boilerplate import BOILERPLATE_NAMES, BOILERPLATE_TAGS, BOILERPLATE_WORDS
from gleanery.page.scripted_links import ADDRESS
from gleanery.page.text import INLINE_TAGS, UNSEEN_TAGS
from gleanery.page.tree import Element, Text

Zone = Literal["own", "card", "boilerplate"]
"""A card is one of several like blocks that each lead to another page. Boilerplate is menus, footers and banners."""

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})

_BOILERPLATE_NAME = re.compile(rf"(?:^|[\s_-])({'|'.join(BOILERPLATE_WORDS)})(?![a-z])")
_NAVIGATION = frozenset(BOILERPLATE_NAMES["navigation"].split())
_NEVER_REPEATED = frozenset({"p", "td", "th", "span", "dd", "dt", "h2", "h3", "h4", "br", "option"})
_LONGEST_CARD = 1500
_MIN_CARDS = 3
_MAX_ELEMENTS = 30_000


@dataclass(slots=True)
class Segment:
    """A run of text between tags."""

    text: str
    tag: str
    """The heading that it stands in, or else its element."""
    place: int
    """The same for all pieces under the same tags and classes."""
    line: int
    href: str | None
    zone: Zone = "own"
    repeated: bool = False
    """It stands in one of several like blocks, with or without links."""


@dataclass(slots=True)
class Segments:
    pieces: list[Segment] = field(default_factory=list)
    names: list[tuple[str, int, int]] = field(default_factory=list)
    """What the markup calls an element (class, id, itemprop), and the range of its pieces."""
    card_links: dict[int, list[str]] = field(default_factory=dict)
    """The references in the cards, by the cards' place."""
    card_counts: list[int] = field(default_factory=list)
    """The length of each run of cards."""
    cards_at: Counter[int] = field(default_factory=Counter)
    """How many cards each place has."""

    def lines(self, zone: Zone = "own") -> list[str]:
        by_line = defaultdict(list)
        for piece in self.pieces:
            if piece.zone == zone:
                by_line[piece.line].append(piece.text)
        return [" ".join(texts) for texts in by_line.values()]

    def slim(self, shared: dict[Any, Any]) -> None:
        """For keeping it: drop the names, and hold only once what the other pages have too, such as menus."""
        self.names, one = [], shared.setdefault
        for piece in self.pieces:
            piece.text, piece.tag = one(piece.text, piece.text), one(piece.tag, piece.tag)
            piece.place, piece.href = one(piece.place, piece.place), one(piece.href, piece.href)

    @property
    def heading(self) -> str:
        """The first of the highest headings outside cards and boilerplate."""
        headings = [piece for piece in self.pieces if piece.tag in HEADINGS and piece.zone == "own"]
        first = min(headings, key=lambda piece: piece.tag, default=None)
        return " ".join(piece.text for piece in headings if first and piece.line == first.line)


@dataclass(slots=True)
class _Block:
    tag: str
    names: str
    place: int
    href: str | None
    heading: str | None
    start: int
    first_link: int
    size_before: int
    in_article: bool
    end: int = 0
    last_link: int = 0
    size: int = 0
    build: int = 0
    """A bit for each kind of element within it."""
    has_image: bool = False
    has_h1: bool = False
    children: list["_Block"] = field(default_factory=list)


def segments_of(page: Page) -> Segments:
    body = page.document.select_one("body")
    return _Segmenter().segment(body) if body else Segments()


class _Segmenter:
    def __init__(self) -> None:
        self.segments = Segments()
        self.links: list[str] = []
        self.size = self.line = 0
        self.boilerplate: list[_Block] = []
        self.runs: list[tuple[list[_Block], bool]] = []

    def segment(self, body: Element) -> Segments:
        open_blocks = [_Block("", "", 0, None, None, 0, 0, 0, False)]
        pending: list[object] = [body]
        elements = 0
        while pending:
            node, block = pending.pop(), open_blocks[-1]
            if type(node) is Text:
                if text := " ".join(node.data.split()):
                    self.segments.pieces.append(
                        Segment(text, block.heading or block.tag, block.place, self.line, block.href)
                    )
                    self.size += len(text)
            elif node is None:
                self._close(open_blocks.pop(), open_blocks[-1])
            elif type(node) is Element and node.tag not in UNSEEN_TAGS and elements < _MAX_ELEMENTS:
                elements += 1
                open_blocks.append(self._open(node, block))
                pending.append(None)
                pending.extend(reversed(node.children))
        self._mark_zones()
        return self.segments

    def _open(self, element: Element, parent: _Block) -> _Block:
        tag, names, classes, href = element.tag, "", "", parent.href
        first_link = len(self.links)
        if element.attrs:
            classes = element.attr("class") or ""
            names = " ".join(filter(None, (classes, *map(element.attr, ("id", "itemprop", "role", "data-testid")))))
            reference = element.attr("href" if tag == "a" else ADDRESS)
            if reference and not reference.startswith(("#", "javascript:", "tel:", "mailto:")):
                href = reference
                self.links.append(reference)
        self.line += tag not in INLINE_TAGS
        step = _step_of(tag, "" if tag == "body" else classes)
        return _Block(
            tag,
            names,
            hash((parent.place, step)),
            href,
            tag if tag in HEADINGS else parent.heading,
            len(self.segments.pieces),
            first_link,
            self.size,
            parent.in_article or tag in ("article", "main"),
            build=1 << step % 256,
            has_image=tag == "img",
            has_h1=tag == "h1",
        )

    def _close(self, block: _Block, parent: _Block) -> None:
        block.end, block.last_link, block.size = (
            len(self.segments.pieces),
            len(self.links),
            self.size - block.size_before,
        )
        self.line += block.tag not in INLINE_TAGS
        parent.build |= block.build
        parent.has_image |= block.has_image
        parent.has_h1 |= block.has_h1
        if not block.size:
            return
        parent.children.append(block)
        if block.names:
            self.segments.names.append((block.names, block.start, block.end))
        if _is_boilerplate(block):
            self.boilerplate.append(block)
        if len(block.children) >= _MIN_CARDS:
            self._find_runs(block.children)
        block.children = []

    def _find_runs(self, siblings: list[_Block]) -> None:
        by_tag = defaultdict(list)
        pieces = self.segments.pieces
        for block in siblings:
            is_rich = block.end - block.start > 1 or (block.has_image and block.last_link > block.first_link)
            if is_rich and block.tag not in _NEVER_REPEATED and block.size <= _LONGEST_CARD:
                by_tag[block.tag].append(block)
        for blocks in by_tag.values():
            if len(blocks) < _MIN_CARDS:
                continue
            model = blocks[len(blocks) // 2].build
            run = [
                block for block in blocks if 2 * (block.build & model).bit_count() > (block.build | model).bit_count()
            ]
            if len(run) < _MIN_CARDS or sum(block.has_h1 for block in run) == 1:
                continue
            linked = [block for block in run if block.last_link > block.first_link]
            destinations = {tuple(self.links[block.first_link : block.last_link]) for block in linked}
            # "Director: <a>" and "Genre: <a>" are facts of this page, not cards.
            labelled = sum(_starts_with_label(pieces[block.start], block) for block in run)
            of_lines = sum(block.has_image or pieces[block.start].line != pieces[block.end - 1].line for block in run)
            self.runs.append((run, len(destinations) >= 0.7 * len(run) and of_lines > len(run) / 2 > labelled))

    def _mark_zones(self) -> None:
        pieces = self.segments.pieces
        for block in self.boilerplate:
            # A wrapper called "has-sidebar" is no sidebar.
            if not block.has_h1 and (block.size < 0.6 * self.size or block.tag in ("nav", "footer")):
                for piece in pieces[block.start : block.end]:
                    piece.zone = "boilerplate"
        for run, are_cards in self.runs:
            if pieces[run[0].start].zone == "boilerplate":
                continue
            for block in run:
                for piece in pieces[block.start : block.end]:
                    piece.repeated = True
                    if are_cards:
                        piece.zone = "card"
            if are_cards:
                self.segments.card_counts.append(len(run))
                self.segments.cards_at[run[0].place] += len(run)
                references = self.segments.card_links.setdefault(run[0].place, [])
                references += (link for block in run for link in self.links[block.first_link : block.last_link])


def _starts_with_label(first: Segment, block: _Block) -> bool:
    return (
        first.href is None and not block.has_image and (first.tag in ("th", "dt") or first.text.endswith((":", "：")))
    )


def _is_boilerplate(block: _Block) -> bool:
    if block.tag in BOILERPLATE_TAGS or block.tag == "header":
        return block.tag == "nav" or not block.in_article
    if not block.names or block.tag == "body":
        return False
    # Navigation has links, and a restaurant's "menu" has none.
    return _has_boilerplate_name(block.names, block.last_link > block.first_link)


@lru_cache(maxsize=20_000)
def _has_boilerplate_name(names: str, has_links: bool) -> bool:
    return any(has_links or word not in _NAVIGATION for word in _BOILERPLATE_NAME.findall(names.lower()))


@lru_cache(maxsize=20_000)
def _step_of(tag: str, classes: str) -> int:
    first = next((name for name in classes.split() if not any(map(str.isdigit, name))), "")
    return crc32(f"{tag}.{first}".encode())
