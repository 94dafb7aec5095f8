"""Whether two addresses show the same record."""

from hashlib import blake2b

from gleanery.explore.pages.segments import segments_of
from gleanery.explore.urls.patterns import parse_url
from gleanery.page import Page
from gleanery.page.urls import url_key
from gleanery.recipe.record import Record
from gleanery.values.json import dumps


def record_fingerprint(record: Record) -> str:
    """Equal for records with equal values. Two flats may have those too, so then ask `same_record`."""
    return blake2b(dumps(record.data, sort_keys=True).encode(), digest_size=16).hexdigest()


def same_record(page: Page, other: Page) -> bool:
    """For two pages whose records have equal values: their addresses show that they are one, or they say the same."""
    if _home_of(page) == _home_of(other) or _extends(page, other) or _extends(other, page):
        return True
    ours, theirs = _statements_of(page), _statements_of(other)
    if not ours or not theirs:
        return page.body == other.body
    return ours <= theirs or theirs <= ours


def _home_of(page: Page) -> str:
    link = page.document.select_one("link[rel~=canonical i][href]")
    canonical = page.absolute(link.attr("href") or "") if link else None
    # Some sites call their front page the canonical address of every page.
    return url_key(canonical if canonical and parse_url(canonical).text != "/" else page.url or page.source or "")


def _extends(page: Page, other: Page) -> bool:
    """Whether its address is the other's with something added, as `/amp/p/1` and `/p/1?comments=2` are."""
    ours, theirs = (parse_url(each.url or "").parts for each in (page, other))
    return bool(theirs) and set(theirs) < set(ours)


def _statements_of(page: Page) -> set[str]:
    """Links are left out: breadcrumbs and neighbours differ with the way that one came."""
    return {piece.text for piece in segments_of(page).pieces if piece.zone == "own" and not piece.href}
