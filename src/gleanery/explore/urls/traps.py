"""Addresses that bring nothing new, and can be told without fetching them."""

import re
from collections import Counter
from functools import cache, lru_cache

from gleanery.explore.urls.patterns import ParsedUrl
from gleanery.explore.words import word_table
from gleanery.page.urls import is_file_name

_DATE = re.compile(r"(?<!\d)(?:19|2\d)\d\d(?:[-/](?:0?[1-9]|1[0-2])(?:[-/][0-3]?\d)?(?:$|[?&.]))")
_LONGEST_ADDRESS = 1500
_MAX_SEGMENTS = 15


def trap_in(address: ParsedUrl, *, is_target: bool = False) -> str | None:
    """The name of the trap that the address is by its look alone. A target may be called "basket", or "a.gif"."""
    segments, parameters = address.segments, address.parameters
    if segments and not is_target and is_file_name(segments[-1]):
        return "file"
    if len(segments) > _MAX_SEGMENTS or len(address.text) > _LONGEST_ADDRESS:
        return "endless_address"
    words = [segment for segment in segments if not segment.isdecimal()]
    if (len(words) > 2 and max(Counter(words).values()) > 2) or len(set(parameters)) < len(parameters):
        return "endless_address"
    names = [name or value for name, value in parameters] + [value for name, value in parameters if name == "action"]
    if any(meaning_of(name) == "action" for name in (*(() if is_target else segments[:1]), *names)):
        return "action"
    return None


def filters_of(address: ParsedUrl) -> list[tuple[str, str]]:
    """The parameters that choose what a list shows, and not its order, its page or its language."""
    return [
        (name, value) for name, value in address.parameters if value and name and meaning_of(name) in (None, "calendar")
    ]


def is_variant(address: ParsedUrl) -> bool:
    """Whether it looks like another view of a list that has a plainer address too."""
    return is_reordered(address) or len(filters_of(address)) > 1


@lru_cache(maxsize=4096)
def is_dated(address: ParsedUrl) -> bool:
    """Whether it looks like a page of a calendar."""
    names = (*address.segments, *(name for name, _ in address.parameters))
    return bool(_DATE.search(address.text)) or any(meaning_of(name) == "calendar" for name in names)


def is_reordered(address: ParsedUrl) -> bool:
    return any(meaning_of(name) == "sort" for name, _ in address.parameters)


@lru_cache(maxsize=4096)
def meaning_of(name: str) -> str | None:
    """`action`, `sort`, `page`, `calendar` or `language`, if a parameter or a segment with this name is one."""
    return _meanings().get(re.sub(r"\.\w+$|[\W_]", "", name.lower()))


@cache
def _meanings() -> dict[str, str]:
    return {word.replace(" ", ""): meaning for meaning, words in word_table("address").items() for word in words}
