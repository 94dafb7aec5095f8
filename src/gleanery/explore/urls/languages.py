"""The part of a URL that may name its page's language: a first folder, the end of the page's name, or a parameter."""

import re

from babel.core import get_global

from gleanery.explore.urls.patterns import ParsedUrl, parse_url, spell
from gleanery.explore.urls.traps import meaning_of

LANGUAGE_TAG = re.compile(r"[a-z]{2}(?:[-_][a-zA-Z]{2})?")

_ENDING = re.compile(r"(.+)([-_.][a-z]{2,3})(\.(?:s?html?|php|aspx?|jsp))?")


def without_language(segments: tuple[str, ...]) -> tuple[str, ...]:
    """Return the path without a first folder such as `de` or `en-US`."""
    return segments[1:] if segments and LANGUAGE_TAG.fullmatch(segments[0]) else segments


def language_marks(address: ParsedUrl) -> dict[str, ParsedUrl]:
    """Return each such part, as `en`, `-en` or `lang=en`, with the address that is left without it."""
    segments, parameters = address.segments, address.parameters
    rests = {
        f"{name}={value}": (segments, tuple(pair for pair in parameters if pair[0] != name))
        for name, value in parameters
        if meaning_of(name) == "language"
    }
    if without_language(segments) != segments:
        rests[segments[0]] = (segments[1:], parameters)
    if segments and (name := _ENDING.fullmatch(segments[-1])) and len(language_named(name[2])) == 2:
        rests[name[2]] = ((*segments[:-1], name[1] + (name[3] or "")), parameters)
    # Parsed again, since what is left may be an index file.
    return {mark: parse_url(spell(*rest))._replace(host=address.host) for mark, rest in rests.items()}


def language_named(mark: str) -> str:
    """Return the language's usual code: `de` for `de-AT`, `_ger` and `lang=de`."""
    code = re.split("[-_]", mark.rpartition("=")[2].lstrip("-_."))[0].lower()
    return str(get_global("language_aliases").get(code, code)) if len(code) == 3 else code


def as_pattern(mark: str) -> str:
    """Return how a message shows the mark: `/en/`, `*-en` or `?lang=en`."""
    return f"?{mark}" if "=" in mark else f"/{mark}/" if mark[0].isalpha() else f"*{mark}"
