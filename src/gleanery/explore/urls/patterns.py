"""Addresses in the form that patterns see, and the patterns themselves."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from gleanery.page.urls import route_of

_PARTS = re.compile(r"^(?:[^:/?#]+://([^/?#]*))?([^?#]*)(?:\?([^#]*))?")
_INDEX_FILE = re.compile(r"(?:index|default)\.(?:s?html?|php|aspx?|jsp)", re.IGNORECASE)
_WILDCARD = re.compile(r"(\*\*|\*|\{n\})")
_RESERVED = str.maketrans({mark: f"%{ord(mark):02X}" for mark in "/?&*{\n\r\0"})


class ParsedUrl(NamedTuple):
    """Decoded, without an index file or a closing slash, and with its parameters in order."""

    host: str
    segments: tuple[str, ...]
    parameters: tuple[tuple[str, str], ...]

    @property
    def text(self) -> str:
        return spell(self.segments, self.parameters)

    @property
    def parts(self) -> tuple[str, ...]:
        """Its segments, and then its parameters as `name=value`."""
        return (*self.segments, *map("=".join, self.parameters))


@lru_cache(maxsize=4096)
def parse_url(url: str) -> ParsedUrl:
    host, path, query = _PARTS.findall(url)[0]
    segments = [_decoded(segment.partition(";")[0]) for segment in path.split("/") if segment]
    if segments and _INDEX_FILE.fullmatch(segments[-1]):
        segments.pop()
    if route := route_of(url):
        path, _, route_query = route.partition("?")
        segments += [_decoded(segment) for segment in path.split("/") if segment]
        query += f"&{route_query}"
    pairs = (pair.partition("=") for pair in query.split("&") if pair)
    parameters = sorted(
        (_decoded(name), _decoded(value)) if equals else ("", _decoded(name)) for name, equals, value in pairs
    )
    return ParsedUrl(host, tuple(segments), tuple(parameters))


def spell(segments: Iterable[str], parameters: Iterable[tuple[str, str]]) -> str:
    query = "&".join(f"{name}={value}" if name else value for name, value in parameters)
    return "/" + "/".join(segments) + (f"?{query}" if query else "")


def _decoded(part: str) -> str:
    decoded = unquote(part)
    return (part if "\ufffd" in decoded else decoded).translate(_RESERVED)


class PatternSet:
    """A recipe's patterns, which match a whole address."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._patterns = sorted(patterns, key=lambda pattern: (-_spelled_out(pattern), pattern))
        self._regex = re.compile("|".join(f"({_regex_of(pattern)})" for pattern in self._patterns) or "(?!)")

    def match(self, address: ParsedUrl) -> str | None:
        """The matching pattern that spells out most."""
        found = self._regex.fullmatch(address.text) if self._patterns else None
        return self._patterns[(found.lastindex or 1) - 1] if found else None


def _spelled_out(pattern: str) -> float:
    return len(_WILDCARD.sub("", pattern)) + pattern.count("{n}") / 2 - pattern.count("**") / 4


def _regex_of(pattern: str) -> str:
    """A person may paste a whole URL, with its index file and its own order of parameters."""
    path, _, query = re.sub(r"^https?://[^/]*", "", pattern).partition("?")
    segments = [unquote(segment) if "%2" not in segment else segment for segment in path.split("/") if segment]
    if segments and _INDEX_FILE.fullmatch(segments[-1]):
        segments.pop()
    regex = _translate("/" + "/".join(segments), "[^/?]*")
    if regex.endswith("/.*") and len(segments) > 1:
        regex = regex.removesuffix("/.*") + "(?:[/?].*)?"
    pairs = sorted(query.split("&"), key=lambda pair: pair.split("=") if "=" in pair else ["", pair])
    return regex + (r"\?" + _translate("&".join(pairs), "[^&]*") if query else "")


def _translate(pattern: str, within_part: str) -> str:
    wildcards = {"**": ".*", "*": within_part, "{n}": r"\d+"}
    return "".join(wildcards.get(piece) or re.escape(piece) for piece in _WILDCARD.split(pattern))


def loose_matcher(patterns: Iterable[str]) -> re.Pattern[str]:
    """For patterns from the command line, to search a decoded URL with: any part of it, and `*` is anything."""
    return re.compile("|".join(_translate(unquote(pattern).strip("*"), ".*") for pattern in patterns) or "(?!)")
