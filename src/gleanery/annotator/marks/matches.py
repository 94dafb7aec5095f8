"""What a draft finds: where each mark stands on a page, and the records of the sample."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from gleanery.annotator.marks.draft import Draft, Kind
from gleanery.annotator.marks.locate import Hit, Scope, hits_of, records_in
from gleanery.annotator.marks.model import Mark
from gleanery.annotator.marks.node_paths import MarkablePage, path_of
from gleanery.learn.normalise import plain
from gleanery.recipe import Record, Rule
from gleanery.recipe.cutting import cut
from gleanery.recipe.expect.row import realigned
from gleanery.recipe.extractor import Extractor
from gleanery.recipe.finding import found_by
from gleanery.recipe.selecting import texts_at
from gleanery.schema import Field

_SHOWN = "body *:not(script, style, noscript, option, svg *, :has(> *:nth-child(4)))"
_AMOUNT = re.compile(r"\D{0,3}(\d[\d.,]{2,}?)(?:[.,]00?)?\D{0,3}")
_LONGEST_ECHO = 2000


class Found(NamedTuple):
    """One value or one record on a page."""

    scope: Scope
    """The record that it belongs to."""
    layout: Rule
    paths: tuple[str, ...]
    texts: list[str]
    """What is read there, once the rule has cut it out."""
    is_echo: bool = False
    """The rule reads what the page doesn't show, such as a script. The path is of a node with the same text."""


def found_on(draft: Draft, kind: Kind, page: MarkablePage) -> dict[int, list[Found]]:
    """By the id of each mark."""
    found: dict[int, list[Found]] = defaultdict(list)
    for mark, rule, scope in draft.walk(kind, page):
        if mark.kind == "field":
            found[mark.id] += _values(draft.fields[draft.marks.dotted(mark)], rule, scope, draft.language)
        elif rule.xpath:
            found[mark.id] += (Found(scope, rule, r.paths, []) for r in records_in(rule, scope, many=mark.many))
    return dict(found)


def records_of(draft: Draft, kind: Kind, page: MarkablePage) -> list[Record]:
    if (recipe := draft.recipe) is None:
        return []
    if kind.link is None:
        # A record that lacks a required value is the very thing that the user has to see.
        fields = {name: field.model_copy(update={"required": False}) for name, field in recipe.schema.fields.items()}
        return Extractor(replace(recipe, schema=recipe.schema.model_copy(update={"fields": fields}))).records(page)
    path = draft.marks.dotted(kind.link)
    return Extractor.for_link(recipe, path).records(page) if path in recipe.schema.followed() else []


def rules_of(draft: Draft, kind: Kind) -> dict[int, Rule]:
    """By the id of each mark that this kind of page can show."""

    def within(node: Mark, rule: Rule) -> dict[int, Rule]:
        rules = {node.id: rule}
        for mark in draft.members(node, kind.link):
            rules |= within(mark, rule.fields.get(mark.name, Rule()))
        return rules

    return within(kind.node, kind.rule)


def pages_with(draft: Draft, kind: Kind) -> Counter[int]:
    """For each mark, on how many pages of the sample it is found."""
    return Counter(id for page in kind.pages for id, found in found_on(draft, kind, page).items() if found)


def by_doubt(rules: dict[int, Rule]) -> list[int]:
    """Least certain first, and a node by the least certain rule in it. What was not found at all comes last."""

    def certainty(rule: Rule) -> float:
        own = 1 if rule.pinned else rule.confidence or 1
        return min([own, *map(certainty, rule.fields.values())])

    return sorted(rules, key=lambda id: (rules[id].is_blank, certainty(rules[id]), id))


def _values(field: Field, rule: Rule, scope: Scope, language: str) -> list[Found]:
    for layout in (rule, *rule.alternatives):
        if (hits := _expected_hits(field, layout, scope, language)) is None:
            continue
        if hits and all("/body[" in hit.path and "/meta[" not in hit.path for hit in hits):
            return [Found(scope, layout, (hit.path,), cut(layout, hit.text)) for hit in hits]
        if texts := [part for text in texts_at(layout, scope.page, scope.node) for part in cut(layout, text)]:
            echoes = [
                (_paths_by_text(scope.page).get(_echo_key(text)), text) for text in texts[: None if field.many else 1]
            ]
            return [Found(scope, layout, (path,) if path else (), [text], is_echo=True) for path, text in echoes]
    return []


def _expected_hits(field: Field, layout: Rule, scope: Scope, language: str) -> list[Hit] | None:
    """None if the layout's expectations refuse what it finds. A text that is merely not of the type is still shown."""
    if not layout.expect or not layout.xpath:
        return hits_of(layout, scope, many=field.many)
    if not (read := found_by(field, layout, scope.page, scope.node, language)):
        bare = layout.model_copy(update={"expect": None})
        return (
            None if found_by(field, bare, scope.page, scope.node, language) else hits_of(bare, scope, many=field.many)
        )
    moved = (layout.expect.row and realigned(layout, scope.page, scope.node)) or layout
    paths = {path_of(one.element) for one in read if one.element}
    hits = [hit for hit in hits_of(moved, scope, many=True) if not paths or hit.path.partition("/text()")[0] in paths]
    return hits[: None if field.many or layout.joined else 1]


@lru_cache(maxsize=32)
def _paths_by_text(page: MarkablePage) -> dict[str, str]:
    """A heading, or else the first node with each text."""
    nodes = [*page.document.select("h1"), *page.document.select(_SHOWN)]
    return {_echo_key(text): path_of(node) for node in reversed(nodes) if 0 < len(text := node.text) < _LONGEST_ECHO}


def _echo_key(text: str) -> str:
    """A script's 695000 is the page's £695,000."""
    amount = _AMOUNT.fullmatch(text := plain(text))
    return re.sub(r"\D", "", amount[1]) if amount else text
