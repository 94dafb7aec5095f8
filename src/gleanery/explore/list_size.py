"""What a list's page says about the list: how long it is, which part is shown, or that there is nothing to show."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import cache
from typing import Literal, NamedTuple

from gleanery.explore.pages.segments import HEADINGS, Segments, segments_of
from gleanery.explore.words import word_table
from gleanery.page import Page
from gleanery.page.json.extent import extent_of, records_in

ListNotice = Literal["no_results", "message", "nothing"]
"""What stands in place of a list's items: the statement that there are none, any other words, or none at all."""

_NUMBER = r"(?<![\d.,])(\d{1,3}(?:[., ]\d{3})+|\d{1,7})(?![\d+]|[.,]\d)"
_MAX_STATEMENT = 90  # characters
_MAX_OTHER_LETTERS = 20  # around a bare total, as in "Showing all 12 results"
_MAX_NOTICE = 400
_MIN_MESSAGE = 8
_MAX_LINKS, _MAX_WAY_BACK = 4, 25  # a notice has a few short links, such as "Back to the shop"


class StatedSize(NamedTuple):
    """`text` is the statement. It gives a `total` of items, or the number of `pages`."""

    text: str
    total: int | None = None
    pages: int | None = None
    share_left: float = 0
    """How much of the list comes after this page, by its word."""


def stated_sizes(page: Page, segments: Segments | None = None) -> Iterator[StatedSize]:
    """Find statements such as "120 results", "21–40 of 120" and "Page 1 of 6", outside the list's items."""
    if page.is_json:
        if total := extent_of(page.data, page.content_type).total:
            yield StatedSize(f"total: {total}", total)
        return
    segments, patterns = segments or segments_of(page), _patterns()
    lines: dict[int, list[str]] = {}
    for piece in segments.pieces:
        if piece.zone != "card" and not piece.href:
            lines.setdefault(piece.line, []).append(piece.text)
    own = {piece.line for piece in segments.pieces if piece.zone == "own" and not piece.repeated}
    for number, texts in lines.items():
        if len(text := " ".join(" ".join(texts).split())) > _MAX_STATEMENT:
            continue
        line = _folded(text)
        if found := patterns["page"].search(line):
            shown, pages = _numbers(found)
            yield StatedSize(text, pages=pages, share_left=1 - shown / pages if shown < pages else 0)
        if found := patterns["range"].search(line):
            first, last, total = _numbers(found)
            if first <= last <= total:
                yield StatedSize(text, total, share_left=1 - last / total if last < total else 0)
        elif number in own and (found := patterns["total"].search(line)) and _is_most_of(found[0], line):
            yield StatedSize(text, _numbers(found)[-1])


def notice_on_list(page: Page, item_urls: Collection[str] = ()) -> ListNotice | None:
    """Tell what stands in place of items; None if there are like blocks, much text, or those links outside menus."""
    if page.is_json:
        has_failed = extent_of(page.data, page.content_type).has_failed
        return "message" if has_failed else None if records_in(page.data) else "nothing"
    segments = segments_of(page)
    has_blocks = segments.card_counts or any(piece.repeated for piece in segments.pieces if piece.zone == "own")
    if has_blocks or sum(map(len, segments.lines())) > _MAX_NOTICE:
        return None
    in_menus = {page.link_to(piece.href) for piece in segments.pieces if piece.href and piece.zone == "boilerplate"}
    links = [piece for piece in segments.pieces if piece.zone == "own" and piece.href and piece.tag != "h1"]
    if not in_menus.issuperset(item_urls) or any(page.link_to(piece.href or "") in item_urls for piece in links):
        return None
    if len({piece.href for piece in links}) > _MAX_LINKS or any(piece.tag in HEADINGS for piece in links):
        return None  # it lists something, if no targets
    own = [piece for piece in segments.pieces if piece.zone == "own" and not piece.href]
    said = _folded(" ".join(piece.text for piece in own))
    if _patterns()["failed"].search(said):
        return "message"
    if _patterns()["none"].search(said) or any(size.total == 0 for size in stated_sizes(page)):
        return "no_results"
    if any(len(piece.text) > _MAX_WAY_BACK for piece in links):
        return None
    slogans = {node.attr("content") for node in page.document.select("meta[name=description]")}
    words = (piece.text for piece in own if piece.tag not in (*HEADINGS, "button") and piece.text not in slogans)
    letters = sum(character.isalpha() for text in words for character in text)
    return "message" if letters >= _MIN_MESSAGE else "nothing"


def tells_of_a_fault(page: Page) -> bool:
    """Whether the page's own text has words such as "went wrong", whatever else it shows."""
    return bool(_patterns()["failed"].search(_folded(" ".join(segments_of(page).lines()))))


def _is_most_of(phrase: str, line: str) -> bool:
    return sum(map(str.isalpha, line.replace(phrase, ""))) <= _MAX_OTHER_LETTERS


def _numbers(found: re.Match[str]) -> list[int]:
    return [int(re.sub(r"\D", "", group)) for group in found.groups() if group]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    """In a language's phrases `#` stands for a number, and a space may be missing."""

    def pattern_of(phrase: str) -> str:
        body = " ?".join(map(re.escape, _folded(phrase).split())).replace(r"\#", _NUMBER).replace(r"\-", "[-–—~〜]")
        return rf"(?<![a-zа-я]){body}(?![a-zа-я])"

    return {name: re.compile("|".join(map(pattern_of, phrases))) for name, phrases in word_table("lists").items()}
