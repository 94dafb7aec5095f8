"""The part of a site that a start URL points at."""

from collections.abc import Sequence

from gleanery.explore.urls.patterns import ParsedUrl, parse_url


def folder_of(url: str) -> tuple[str, ...]:
    """Return the path's segments, without a last one that names a file."""
    segments = parse_url(url).segments
    names_a_file = bool(segments) and "." in segments[-1] and not url.partition("?")[0].endswith("/")
    return segments[:-1] if names_a_file and segments[-1].rpartition(".")[2].isalpha() else segments


def is_under(address: ParsedUrl, folder: Sequence[str]) -> bool:
    return address.segments[: len(folder)] == tuple(folder)


def is_front_page(url: str) -> bool:
    address = parse_url(url)
    return not (address.segments or address.parameters)
