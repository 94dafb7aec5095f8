"""What the later stages need of a survey's decision."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, zip_longest
from pathlib import Path

from gleanery.explore.pages.main_text import PAGES_OF_A_TEMPLATE, distil_templates
from gleanery.explore.state import PageGroup
from gleanery.explore.survey.groups import MIN_FOUND, Group
from gleanery.explore.survey.verdict import Decision
from gleanery.explore.urls.classifier import describe_addresses
from gleanery.explore.urls.patterns import PatternSet, parse_url
from gleanery.recipe import Recipe
from gleanery.recipe.pages import PagePatterns
from gleanery.schema.layout import PAGE


def pages_to_learn_from(decision: Decision, most: int) -> list[str]:
    """From each layout in turn, and no page's copy."""
    layouts = [group.pages for group in decision.groups if group.verdict == "target"]
    pages = sorted(filter(None, chain.from_iterable(zip_longest(*layouts))), key=lambda page: not page.liked)
    distinct: dict[object, str] = {}
    for page in pages:
        distinct.setdefault(page.content if page.segments.lines() else page.key, page.url)
    return list(distinct.values())[:most]


def first_recipe(decision: Decision, patterns: PagePatterns) -> Recipe | None:
    best, own_pages = decision.best, decision.own_pages
    if not best or not best.trial:
        return None
    linked = {PAGE: own_pages.trial.recipe.fields} if own_pages and own_pages.trial else {}
    return replace(best.trial.recipe, linked=linked, pages=patterns)


def boilerplate_of(decision: Decision) -> set[str]:
    """Return the texts that most pages of most groups have in one place, and that no target has elsewhere."""
    groups = [group.pages[:20] for group in decision.groups if group.verdict != "empty"]
    spread = Counter[tuple[int, str]]()
    for pages in groups:
        counts = Counter(text for page in pages for text in {(p.place, p.text) for p in page.segments.pieces})
        spread.update(text for text, count in counts.items() if count > len(pages) / 2)
    common = {text for text, count in spread.items() if count >= max(2, 0.6 * len(groups))}
    pieces = (piece for page in (decision.best.pages[:20] if decision.best else ()) for piece in page.segments.pieces)
    return {text for _, text in common} - {piece.text for piece in pieces if (piece.place, piece.text) not in common}


def with_main_content(patterns: PagePatterns, decision: Decision, model: Path | None) -> PagePatterns:
    """Add the XPaths of the main content of the targets, and of their records' own pages."""

    def xpaths_of(groups: Iterable[Group]) -> tuple[str, ...]:
        return distil_templates(([page.reread() for page in g.pages[:PAGES_OF_A_TEMPLATE]] for g in groups), model)

    own = _patterns_of_own_pages(decision, patterns)
    of_own = xpaths_of(filter(None, [decision.own_pages])) if own else ()
    of_targets = xpaths_of(group for group in decision.groups if group.verdict == "target")
    own_pages = {pattern: xpath for pattern in own for xpath in of_own}
    return patterns.model_copy(update={"main_content": of_targets, "own_pages": own_pages})


def _patterns_of_own_pages(decision: Decision, patterns: PagePatterns) -> list[str]:
    """Return the patterns that many of them match, and no other sampled page."""
    own = [page.url for page in decision.own_pages.pages] if decision.own_pages else []
    sampled = [page.url for group in decision.groups for page in group.pages]

    def is_theirs(pattern: str) -> bool:
        matcher = PatternSet([pattern])
        matching = {url for url in sampled if matcher.match(parse_url(url))}
        return len(matching) >= PAGES_OF_A_TEMPLATE and matching.issubset(own)

    return list(filter(is_theirs, describe_addresses(own, patterns)))


def summary_of(group: Group, patterns: PagePatterns) -> PageGroup:
    urls = [page.url for page in group.pages]
    return PageGroup(
        verdict=group.verdict,
        pages=len(urls),
        patterns=tuple(describe_addresses(urls, patterns)),
        examples=tuple(urls[:3]),
        fit=round(group.completeness, 2),
        fields=tuple(name for name, share in group.found.items() if share >= MIN_FOUND),
        is_list=group.is_list,
        note=group.note,
    )
