"""The chosen blocks as text and as HTML."""

import re
from collections.abc import Iterator
from functools import cached_property
from html import escape
from typing import NamedTuple

from gleanery.page.content.outline import Outline, starts_a_word
from gleanery.page.images import image_address
from gleanery.page.page import Page
from gleanery.page.text import INLINE_TAGS, UNSEEN_TAGS, squeeze
from gleanery.page.tree import Element, Node, Text

_CELLS = ("td", "th")
_KEPT_BOXES = frozenset({
    "p", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "thead", "tbody",
    "tfoot", "tr", "td", "th", "pre", "blockquote", "figure", "figcaption",
})  # fmt: skip
_KEPT_INLINE = frozenset({"b", "strong", "i", "em", "code", "sub", "sup", "del", "s", "ins", "mark", "q"})
_TABLE_PARTS = frozenset({"thead", "tbody", "tfoot", "tr", "td", "th", "caption"})
_PASSED_OVER = frozenset({"video", "audio", "nav", "footer"})
_CODE_LANGUAGE = re.compile(r"(?<!\S)lang(?:uage)?-([A-Za-z][A-Za-z0-9+#-]{0,20})(?!\S)")
_REST_OF_SRCSET = re.compile(r" [\d.]+[wx]\b.*")
_RELATIVE = re.compile(r"[\w.~-][\w.~%/-]*(?:[?#].*)?|/(?:[\w.~%-][\w.~%/-]*)?(?:[?#].*)?")
_LINK_SCHEMES = ("http://", "https://", "mailto:")


class Part(NamedTuple):
    outline: Outline
    kept: frozenset[int]
    """The boxes whose own text is content."""


class MainContent:
    def __init__(self, page: Page, parts: list[Part]) -> None:
        self._page = page
        self._parts = parts

    @cached_property
    def text(self) -> str:
        """A line for each block. A table's row is one line, with ` | ` between its cells."""
        return "\n".join(line for part in self._parts for line in _lines(part))

    @cached_property
    def html(self) -> str:
        """Only structure, emphasis, links and images, with absolute addresses. Nothing in it can run."""
        return "".join(_Markup(self._page, part).write() for part in self._parts if part.kept)


def _lines(part: Part) -> list[str]:
    outline, lines = part.outline, list[str]()
    previous = 0
    for box, line in zip(outline.owners, outline.lines, strict=True):
        if box not in part.kept:
            continue
        tag = outline.elements[box].tag
        if tag == "pre":
            lines.append(line.strip("\n").rstrip())
        elif lines and tag in _CELLS and box != previous and _in_one_row(outline, previous, box):
            lines[-1] += f" | {squeeze(line)}"
        else:
            lines.append(f"- {squeeze(line)}" if tag == "li" and box != previous else squeeze(line))
        previous = box
    return lines


def _in_one_row(outline: Outline, box: int, other: int) -> bool:
    return box > 0 and outline.parents[box] == outline.parents[other]


def _is_permalink(link: Element) -> bool:
    """Tell the sign beside a heading that links to the heading itself."""
    return (link.attr("href") or "").startswith("#") and link.text.strip() in ("¶", "#", "§", "🔗")


def _attributes_of(element: Element) -> str:
    """Write a list's first number, or a code block's language."""
    if element.tag == "ol" and (start := element.attr("start") or "").isascii() and start.isdecimal():
        return f' start="{start}"'
    if element.tag in ("pre", "code") and (language := _CODE_LANGUAGE.search(element.attr("class") or "")):
        return f' class="language-{language[1]}"'
    return ""


class _Markup:
    """Writes its own tags and escapes all text, so nothing of the page's markup passes through."""

    def __init__(self, page: Page, part: Part) -> None:
        self._page = page
        self._part = part
        self._numbers = {element: box for box, element in enumerate(part.outline.elements)}
        self._needed = set(part.kept)
        """The kept boxes and those around them."""
        self._mixed: set[int] = set()
        """The boxes with a child that is left out. A picture that stands loose in one is not known to be content."""
        for box, parent in reversed([*enumerate(part.outline.parents)]):
            (self._needed if box in self._needed else self._mixed).add(parent)

    def write(self) -> str:
        root = self._part.outline.elements[0]
        pieces: list[str] = []
        # Each entry: the nodes still to write, the closing tag, and the box that they are in.
        stack: list[tuple[Iterator[Node], str, int]] = [(iter((root,)), "", 0)]
        while stack:
            nodes, closing, box = stack[-1]
            node = next(nodes, None)
            if node is None:
                pieces.append(closing)
                stack.pop()
            elif type(node) is Text:
                if box in self._part.kept:
                    pieces.append(escape(node.data, quote=False))
            elif type(node) is Element and not (tags := self._tags(node, box)):
                pieces.append(" " if box in self._part.kept else "")  # What is left out still parts two words.
            elif type(node) is Element and tags:
                pieces.append(tags[0])
                stack.append((iter(node.children), tags[1], self._numbers.get(node, box)))
        markup = "".join(pieces)
        return f"<table>{markup}</table>" if root.tag in _TABLE_PARTS else markup

    def _tags(self, element: Element, box: int) -> tuple[str, str] | None:
        """What opens and closes the element, or None to leave it out with all that is in it."""
        tag, number = element.tag, self._numbers.get(element)
        is_kept = box in self._part.kept
        if tag in _CELLS and (number is not None or box in self._needed):
            spans = ((name, element.attr(name) or "") for name in ("colspan", "rowspan"))
            return f"<{tag}" + "".join(
                f' {name}="{span}"' for name, span in spans if span.isdecimal()
            ) + ">", f"</{tag}>"
        if number is not None:
            if number not in self._needed:
                return None
            name = tag if tag in _KEPT_BOXES else "div" if number in self._part.kept else ""
            return (f"<{name}{_attributes_of(element)}>", f"</{name}>") if name else ("", "")
        if tag in UNSEEN_TAGS or tag in _PASSED_OVER or box not in self._needed:
            return None
        if tag == "a" and _is_permalink(element):
            return None
        if tag == "img":
            return (
                (self._image(element), "") if is_kept or box not in self._mixed or self._is_between(element) else None
            )
        if tag in ("br", "hr"):
            return (f"<{tag}>", "") if is_kept else None
        if is_kept and tag == "a" and (url := self._address(element.attr("href"))):
            return f'<a href="{url}">', "</a>"
        if is_kept and tag in _KEPT_INLINE:
            return f"<{tag}{_attributes_of(element)}>", f"</{tag}>"
        return " " if is_kept and (tag not in INLINE_TAGS or starts_a_word(element)) else "", ""

    def _is_between(self, image: Element) -> bool:
        """Whether the nearest text on each side of a picture is content."""
        outer = image
        while type(parent := outer.parent) is Element and parent not in self._numbers:
            outer = parent
        sides = (
            next((self._numbers[node] for node in siblings if type(node) is Element and node in self._numbers), None)
            for siblings in (outer.previous_siblings, outer.next_siblings)
        )
        return all(box in self._needed for box in sides)

    def _image(self, image: Element) -> str:
        url = self._address(_REST_OF_SRCSET.sub("", image_address(image)))
        return f'<img src="{url}" alt="{escape(image.attr("alt") or "")}">' if url else ""

    def _address(self, reference: str | None) -> str | None:
        if reference and not self._page.base_url and _RELATIVE.fullmatch(reference):
            return escape(reference)  # a saved page with no address of its own
        url = self._page.absolute(reference) if reference else None
        return escape(url) if url and url.startswith(_LINK_SCHEMES) else None
