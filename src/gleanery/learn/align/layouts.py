"""A site may build its pages in wholly different ways. Each is learned by itself, and the rules are put in order."""

from collections.abc import Sequence

from gleanery.page import Page
from gleanery.recipe import Rule
from gleanery.recipe.extractor import readings
from gleanery.schema import Field

_MIN_SHARED = 0.5
_SURE, _DOUBTFUL = 0.9, 0.75
_NO_LIST = 0.1
_MIN_NAMES = 15  # with fewer, a page's markup says too little about its layout


def by_layout(pages: Sequence[Page]) -> list[list[int]]:
    """The places of the pages of each layout, the commonest first. Pages join if they share half their names."""
    names = [page.layout for page in pages]

    def alike(one: int, other: int) -> bool:
        fewer, more = sorted((len(names[one]), len(names[other])))
        return fewer < _MIN_NAMES or len(names[one] & names[other]) >= _MIN_SHARED * (fewer * more) ** 0.5

    groups: list[list[int]] = []
    for at in range(len(pages)):
        joined = [group for group in groups if any(alike(at, other) for other in group)]
        groups = [group for group in groups if group not in joined]
        groups.append(sorted([at, *(other for group in joined for other in group)]))
    return sorted(groups, key=lambda group: (-len(group), group))


def combine(field: Field, layouts: Sequence[tuple[Rule, Sequence[Page]]], language: str) -> Rule:
    """One rule from each layout's own. Those that find nothing wrong on the other layouts' pages are tried first."""
    found = [rule for rule, _ in layouts if rule.pinned or not rule.is_blank]
    if len(found) < 2 or found[0].pinned:
        return next(iter(found), Rule())
    if field.fields and not field.many and not found[0].xpath:
        children = {
            name: combine(child, [(rule.fields.get(name, Rule()), pages) for rule, pages in layouts], language)
            for name, child in field.fields.items()
        }
        return found[0].model_copy(update={"fields": children})
    ways = [way.model_copy(update={"alternatives": ()}) for rule in found for way in (rule, *rule.alternatives)]
    if not field.fields:
        ways = _in_safe_order(field, ways, layouts, language)
    elif any((way.confidence or 0) >= _DOUBTFUL for way in ways):
        # Pages that have no list still have a likeliest block, which must not be tried before a real list.
        ways = [way for way in ways if way.confidence is None or way.confidence >= _NO_LIST]
    return ways[0].model_copy(update={"alternatives": tuple(ways[1:])})


def _in_safe_order(
    field: Field, ways: list[Rule], layouts: Sequence[tuple[Rule, Sequence[Page]]], language: str
) -> list[Rule]:
    def values(rule: Rule, page: Page) -> list[object]:
        return [value for value, _ in readings(field, rule, page, page.document, language)]

    wanted = {page: values(rule, page) for rule, pages in layouts for page in pages}
    if (usual := layouts[0][0]).label and (usual.confidence or 0) >= _SURE:
        # A page may pass for another layout by its length alone. A label that it shares beats a doubtful guess there.
        doubtful = (page for rule, pages in layouts[1:] if (rule.confidence or 0) < _DOUBTFUL for page in pages)
        wanted |= {page: got for page in doubtful if wanted[page] and (got := values(usual, page))}
    given = [{page: got for page in wanted if (got := values(way, page))} for way in ways]
    ordered, left = [], list(range(len(ways)))
    while useful := [at for at in left if any(wanted.get(page) == got for page, got in given[at].items())]:
        best = min(
            useful,
            key=lambda at: sum(bool(wanted.get(page)) and wanted[page] != got for page, got in given[at].items()),
        )
        ordered.append(ways[best])
        left.remove(best)
        wanted = {page: value for page, value in wanted.items() if page not in given[best]}
    return ordered or ways
