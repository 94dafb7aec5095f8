"""Records with no element of their own: a heading and its paragraphs, or every two rows of a table."""

from collections.abc import Iterator, Sequence

from gleanery.learn.marking.model import Spot
from gleanery.learn.marking.paths import is_within, path_of
from gleanery.learn.marking.scopes import Scope, run
from gleanery.page.tree import Element
from gleanery.recipe import Rule

_WIDEST = 8


def span_for(rule: Rule, scopes: Sequence[Scope], spots: Sequence[Spot]) -> Rule:
    """Wide enough for each record to hold the spots that lie after its first node."""
    reaches = [reach_to(spot.path, rule, scope) for spot in spots for scope in scopes if scope.page.url == spot.page]
    return rule.model_copy(update={"span": max([rule.span, *reaches])})


def reach_to(path: str, rule: Rule, scope: Scope) -> int:
    """How many siblings, from a record's first node on, it takes to hold the path; 0 if it lies in no record.

    What follows the last record belongs to it only as far as the others reach.
    """
    starts = [node for node in run(rule.xpath, rule.label, scope) if isinstance(node, Element)] if rule.xpath else []
    runs = [list(_run_from(start, set(starts))) for start in starts]
    longest = max(map(len, runs[:-1]), default=1)
    return next((at for nodes in runs for at, outer in enumerate(nodes[:longest], 1) if is_within(path, outer)), 0)


def _run_from(start: Element, starts: set[Element]) -> Iterator[str]:
    yield path_of(start)
    siblings = (sibling for sibling in start.next_siblings if isinstance(sibling, Element))
    for _, sibling in zip(range(1, _WIDEST), siblings, strict=False):
        if sibling in starts:
            return
        yield path_of(sibling)
