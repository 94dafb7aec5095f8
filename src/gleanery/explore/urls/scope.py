"""The part of a site that a start URL points at."""

from collections.abc import Sequence

from gleanery.explore.urls.patterns import ParsedUrl, parse_url


def is_under(address: ParsedUrl, folder: Sequence[str]) -> bool:
    return address.segments[: len(folder)] == tuple(folder)


def is_front_page(url: str) -> bool:
    address = parse_url(url)
    return not (address.segments or address.parameters)
