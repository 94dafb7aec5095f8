"""Which nodes a rule selects. Extraction wants only their texts; the annotator has to show where they are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gleanery.annotator.marks.model import Spot
from gleanery.annotator.marks.node_paths import MarkablePage, is_within, path_of
from gleanery.page.text import squeeze
from gleanery.page.tree import Element, Node, Text
from gleanery.recipe import Rule
from gleanery.recipe.cutting import cut
from gleanery.recipe.selecting import record_nodes, record_starts, texts_at
from gleanery.recipe.xpaths import compile_xpath

ATTRIBUTE_STEP = re.compile(r"/@([\w:-]+)$")

_ITSELF = Rule(xpath=".")
_WIDEST = 8


@dataclass(frozen=True)
class Scope:
    """What a rule is relative to: a page, or one record of it. `paths` are the nodes that make it up."""

    page: MarkablePage
    paths: tuple[str, ...]
    node: Node = field(compare=False)

    @classmethod
    def whole(cls, page: MarkablePage) -> "Scope":
        return cls(page, ("",), page.document)

    def holds(self, path: str) -> bool:
        return any(is_within(path, outer) for outer in self.paths)

    def has(self, spot: Spot) -> bool:
        return spot.page == self.page.url and self.holds(spot.path)


class Hit(NamedTuple):
    path: str
    text: str
    """All the node's text, or its attribute's."""


def records_in(rule: Rule, scope: Scope, *, many: bool) -> list[Scope]:
    """A rule with no XPath leaves the record's fields in its parent's scope."""
    for layout in (rule, *rule.alternatives):
        if not layout.xpath:
            return [scope]
        if nodes := record_nodes(layout, scope.node):
            holder = (path_of(record_starts(layout, scope.node)[0]),) if layout.each else ()
            return [Scope(scope.page, _paths_in(node) or holder, node) for node in nodes[: None if many else 1]]
    return []


def hits_of(layout: Rule, scope: Scope, *, many: bool) -> list[Hit]:
    """The nodes that this one layout reads a value from."""
    hits = []
    for path, text in _selected(layout, scope) if layout.xpath else ():
        if text and cut(layout, text):
            hits.append(Hit(path, text))
            if not many and not layout.joined:
                break
    return hits


def text_at(node: Node, page: MarkablePage) -> str:
    """What a rule that selects the node reads."""
    return squeeze(node.data) if isinstance(node, Text) else next(texts_at(_ITSELF, page, node), "")


def run(xpath: str, label: str | None, scope: Scope) -> list[Node | str]:
    """Nothing for an XPath that computes a value."""
    found = compile_xpath(xpath)(scope.node, label=label or "")
    return found if isinstance(found, list) else []


def _paths_in(record: Element) -> tuple[str, ...]:
    """A record that was put together from copies has no parent, and its children stand for it."""
    if record.parent:
        return (path_of(record),)
    parts = (child for child in record.children if isinstance(child, Element))
    cells = record.select(":scope > tbody > tr > td") if record.tag == "table" else ()
    return tuple(map(path_of, cells or parts))


def _selected(layout: Rule, scope: Scope) -> Iterator[tuple[str, str]]:
    xpath = layout.xpath or "."
    for place, found in enumerate(run(xpath, layout.label, scope), 1):
        if isinstance(found, str):
            yield _path_of_string(f"({xpath})[{place}]", found, layout.label, scope), squeeze(found)
        else:
            yield path_of(found), text_at(found, scope.page)


def _path_of_string(xpath: str, text: str, label: str | None, scope: Scope) -> str:
    """XPath gives a text or an attribute as a bare string, so it is asked again where that stands."""
    parent = next(iter(run(f"{xpath}/..", label, scope)), None)
    if not isinstance(parent, Element):
        return ""
    runs = [child for child in parent.children if type(child) is Text]
    before = len(run(f"{xpath}/preceding-sibling::text()", label, scope))
    is_run = before < len(runs) and runs[before].data == text and "/@" not in xpath.rpartition("text()")[2]
    return path_of(runs[before] if is_run else parent)


def span_for(rule: Rule, scopes: Sequence[Scope], spots: Sequence[Spot]) -> Rule:
    """Wide enough for each record to hold the spots that lie after its first node."""
    if rule.each:
        return rule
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
