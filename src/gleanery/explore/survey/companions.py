"""Finds the further pages that records have, such as `/p/lamp/reviews` or "Ask about Lamp". They are no records."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from gleanery.explore.survey.groups import FEW, NEARLY_ALL, PAGES_COMPARED, Group, Sampled
from gleanery.explore.urls.patterns import parse_url
from gleanery.page.urls import web_url

Parts = frozenset[str]
"""A URL's segments and parameters."""


def companions_among(targets: Sequence[Sampled], best: Group, others: Sequence[Sampled]) -> set[Sampled]:
    """Return the targets whose URL and heading are another record's, with the same words added for each record."""
    parts = {page: _parts_of(page.url) for page in targets}
    counts = Counter(part for of_page in parts.values() for part in of_page)
    kinds = {page: frozenset(part for part in of_page if counts[part] >= FEW) for page, of_page in parts.items()}
    if len(usual := set(kinds.values())) < 2:
        return set()
    keys = {page.key for page in targets}
    names = _names_by_url(
        targets, [page for page in others if len(keys.intersection(page.links)) >= FEW][:PAGES_COMPARED]
    )
    wordings: dict[tuple[Parts, Parts], Counter[str]] = defaultdict(Counter)
    for page, kind in kinds.items():
        for owner in usual - {kind}:
            name = names.get(parts[page] - kind | owner) if parts[page] != kind else None
            if name and _is_further(page, name, kind - owner, owner - kind):
                wordings[kind, owner][page.segments.heading.replace(name, "")] += 1
    found: set[Sampled] = set()
    for (kind, owner), added in wordings.items():
        further, own = ([page for page in targets if kinds[page] == each] for each in (kind, owner))
        is_steady = max(added.values()) >= max(FEW, NEARLY_ALL * added.total())
        has_names = len({page.segments.heading for page in own}) >= FEW
        if is_steady and has_names and found.isdisjoint(own):
            taken = own if set(further) >= set(best.pages) else further  # the further page may have the fields
            is_needed = any(page.liked for page in taken) or found.union(taken).issuperset(best.pages)
            found.update(() if is_needed else taken)
    return found


def _is_further(page: Sampled, name: str, added: Parts, dropped: Parts) -> bool:
    """`/sale/p/lamp` is no further page of `/p/lamp`, and nor is `/new/lamp` with the same heading."""
    heading = page.segments.heading
    is_named = name in heading or any(piece.text == name and not piece.href for piece in page.segments.pieces)
    if not is_named or not added or any(map(str.isdigit, "".join(added))):
        return False
    return heading != name or (not dropped and added.issuperset(parse_url(page.url).parts[-len(added) :]))


def _parts_of(url: str) -> Parts:
    return frozenset(parse_url(url).parts)


def _names_by_url(targets: Sequence[Sampled], lists: Sequence[Sampled]) -> dict[Parts, str]:
    """A sample seldom has both of a record's pages, so a link's words stand in for its page's heading."""

    def links() -> Iterator[tuple[str, str]]:
        for page in lists:
            for piece in page.segments.pieces:
                if piece.href and piece.zone != "boilerplate" and (url := web_url(piece.href, page.url)):
                    yield url, piece.text

    headings = ((page.url, page.segments.heading) for page in targets)
    return {_parts_of(url): name for url, name in (*reversed([*links()]), *headings)}
