"""Pages that answer 200 and hold nothing."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Literal, cast

from gleanery.explore.pages.segments import Segments
from gleanery.explore.words import word_table
from gleanery.page import Page

SoftError = Literal["not_found", "withdrawn", "consent", "login", "rate_limit", "moved", "blank"]

_TITLE_BREAK = re.compile(r"\s[-–—·»]\s|[|｜]")
_REFRESH = "meta[http-equiv=refresh i][content*=url i]:not(noscript *)"
_SHORT_NOTICE = 250  # characters of a page's own text
_LONG_NOTICE = 1200
_BLANK = 3
_TOP_HEADINGS = 3


def emptiness_of(page: Page, segments: Segments) -> SoftError | None:
    """Why the page holds nothing, if so."""
    lines = segments.lines()
    size = sum(map(len, lines))
    if size > _LONG_NOTICE:
        return None
    if size <= _SHORT_NOTICE and page.document.select_one(_REFRESH):
        return "moved"
    headings = [segments.heading, _TITLE_BREAK.split(page.title)[0]]
    reason = next(filter(None, map(_announced_by, headings)), None)
    if reason and not (reason == "login" and segments.card_counts):  # a front page may have a login box
        return reason
    if segments.card_counts:
        return None
    if size <= _SHORT_NOTICE:
        # A link that says "Log in" is on every page.
        said = " ".join(piece.text for piece in segments.pieces if piece.zone == "own" and piece.href is None)
        if found := _phrases().search(_folded(said)):
            return cast(SoftError, found.lastgroup)
        if lines and not segments.heading and page.document.select_one("input[type=password]"):
            return "login"
    if page.is_json:
        return None  # an empty array is how an API ends its list
    has_links = any(piece.href for piece in segments.pieces if piece.zone == "own")
    unlinked = sum(len(piece.text) for piece in segments.pieces if not piece.href)
    return "blank" if size <= _BLANK and not has_links and unlinked < _LONG_NOTICE else None


def may_be_empty(page: Page) -> bool:
    """A quick look at the title and the top headings."""
    headings = (node.text[:200] for tag in ("h1", "h2") for node in page.document.select(tag)[:_TOP_HEADINGS])
    return any(map(_has_phrase, (page.title, *headings))) or page.document.select_one(_REFRESH) is not None


@lru_cache(maxsize=256)
def _has_phrase(heading: str) -> bool:
    return _phrases().search(_folded(heading)) is not None


def _announced_by(heading: str) -> SoftError | None:
    """The heading is such a phrase and little else: "The Man Who Does Not Exist" is a book."""
    folded = _folded(heading)
    found = list(_phrases().finditer(folded))
    covered = sum(len(match[0]) for match in found)
    if not found or covered < 0.3 * len(folded):
        return None
    return cast(SoftError, max(found, key=lambda match: len(match[0])).lastgroup)


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


@cache
def _phrases() -> re.Pattern[str]:
    groups = (
        f"(?P<{reason}>{'|'.join(re.escape(_folded(phrase)) for phrase in sorted(phrases, key=len, reverse=True))})"
        for reason, phrases in word_table("empty").items()
    )
    # Only scripts with spaces have word boundaries.
    return re.compile(rf"(?<![a-z0-9а-я])(?:{'|'.join(groups)})(?![a-z0-9а-я])")
