"""Finds the further pages that records have, such as `/p/lamp/reviews` or "Ask about Lamp". They are no records."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

from gleanery.explore.survey.groups import FEW, NEARLY_ALL, Group, Sampled
from gleanery.explore.urls.patterns import parse_url

Parts = frozenset[str]

_MAX_ALIKE = 8  # pages that one part of a URL names


def companions_among(targets: Sequence[Sampled], best: Group) -> set[Sampled]:
    """Return the pages whose URL and heading are another target's, with the same words added for each record."""
    parts = {page: _parts_of(page.url) for page in targets}
    pairs: dict[Parts, dict[Sampled, Sampled]] = defaultdict(dict)
    for own, other in _namesakes(parts):
        added, dropped = parts[other] - parts[own], parts[own] - parts[other]
        is_beside = len(dropped) == len(added) == 1 and other.segments.heading != own.segments.heading
        # `/sale/p/lamp` is no further page of `/p/lamp`, but the same one.
        is_below = not dropped and other.content != own.content and added <= _parts_of(other.url, last_segments=1)
        if added and (is_beside or is_below) and not any(map(str.isdigit, "".join(added))):
            pairs[added][other] = own
    found: set[Sampled] = set()
    for added, owners in pairs.items():
        alike = [page for page in targets if added <= parts[page]]
        wordings = Counter(other.segments.heading.replace(own.segments.heading, "") for other, own in owners.items())
        is_steady = max(wordings.values()) >= max(FEW, NEARLY_ALL * len(owners))
        # The further page may be the one that has the fields.
        is_the_best = set(alike) >= set(best.pages)
        if is_steady and not any(page.liked for page in alike):
            found |= set(owners.values() if is_the_best else alike)
    return found


def _parts_of(url: str, *, last_segments: int = 0) -> Parts:
    address = parse_url(url)
    segments = [segment for segment in address.segments if segment != "index.html"]
    return frozenset([*segments[-last_segments:], *map("=".join, address.parameters)])


def _namesakes(parts: dict[Sampled, Parts]) -> Iterator[tuple[Sampled, Sampled]]:
    """Yield the pages that share a rare part of their URLs, where the second's heading has the first's."""
    by_part = defaultdict(list)
    for page, of_page in parts.items():
        for part in of_page:
            by_part[part].append(page)
    for pages in by_part.values():
        for own, other in permutations(pages, 2) if len(pages) <= _MAX_ALIKE else ():
            if own.segments.heading and own.segments.heading in other.segments.heading:
                yield own, other
