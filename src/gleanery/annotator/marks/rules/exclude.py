"""Narrows a rule so that it leaves out what was excluded."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from gleanery.annotator.marks.locate import ATTRIBUTE_STEP, Hit, Scope
from gleanery.annotator.marks.rules.score import Constraints, Trial, hits_in
from gleanery.learn.align.anchors import NAMING_ATTRIBUTES, steps_for
from gleanery.learn.align.choose_pages import spread
from gleanery.page.tree import Element, Node
from gleanery.recipe import Rule

_MAX_KEPT = 8
_LEVELS_UP = 8
_LONGEST_TEXT = 80
_LANDMARKS = ("aside", "nav", "footer", "header", "thead", "tfoot", "del", "s")
_XML_SPACE = re.compile(r"[ \t\r\n]+")
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9]*")


def without_excluded(trial: Trial, wish: Constraints) -> Trial | None:
    """None if no test tells what was excluded from what has to stay."""
    for scope, unwanted in wish.excluded.items():
        for hit in unwanted:
            found = next((other for other in trial.hits.get(scope, ()) if wish.has([other], hit)), None)
            if found is not None:
                if (rule := _leaving_out(found, scope, trial, wish)) is None:
                    return None
                trial = replace(trial, rule=rule, hits=wish.hits_of(rule), tests=trial.tests + 1)
    return trial


def _leaving_out(unwanted: Hit, scope: Scope, trial: Trial, wish: Constraints) -> Rule | None:
    """With no click to keep, most of the other nodes that it finds must stay."""
    clicked = [(at, hit) for at, hits in wish.clicked.items() for hit in hits if wish.has(trial.hits.get(at, ()), hit)]
    others = [(at, hit) for at, hits in trial.hits.items() for hit in hits if (at, hit) != (scope, unwanted)]
    kept = clicked or spread(others, _MAX_KEPT)
    nodes = [node for at, hit in kept if (node := at.page.node_at(hit.path))]
    among = [node for hit in trial.hits[scope] if (node := scope.page.node_at(hit.path))]
    excluded = scope.page.node_at(unwanted.path)
    keeps_list = wish.many and len(trial.hits[scope]) > 1 and _stands_as_usual(unwanted, scope, trial, wish)
    for xpath in _narrowed(trial.rule.xpath or "", excluded, nodes, among) if excluded else ():
        rule = trial.rule.model_copy(update={"xpath": xpath})
        left = hits_in(rule, scope, wish.many, wish.is_record)
        if not wish.has(left, unwanted) and (left or not keeps_list):
            found = {at: hits_in(rule, at, wish.many, wish.is_record) for at in dict(kept)}
            if sum(wish.has(found[at], hit) for at, hit in kept) >= len(kept) * (1 if clicked else 0.5):
                return rule
    return None


def _stands_as_usual(hit: Hit, scope: Scope, trial: Trial, wish: Constraints) -> bool:
    """Tell whether the hit's list stands where the rule finds one on other pages, and so is not a stray list."""
    shapes = {at: box.shape for at, hits in trial.hits.items() if (box := wish.alignment.box_at(at, hits[0].path))}
    others = [shape for at, shape in shapes.items() if at != scope]
    box = wish.alignment.box_at(scope, hit.path)
    return not box or 2 * others.count(box.shape) >= len(others)


def _narrowed(xpath: str, excluded: Node, kept: Sequence[Node], among: Sequence[Node]) -> Iterator[str]:
    """Sturdiest first. `among` are all the nodes that it selects around the excluded one."""
    attribute = ATTRIBUTE_STEP.search(xpath)
    start, end = (xpath[: attribute.start()], attribute[0]) if attribute and "|" not in xpath else (xpath, "")
    for test in dict.fromkeys(_tests(excluded, kept, among)):
        yield f"({start})[{test}]{end}"


def _tests(excluded: Node, kept: Sequence[Node], among: Sequence[Node]) -> Iterator[str]:
    elements = [node for node in kept[:1] if isinstance(node, Element)]
    if isinstance(excluded, Element):
        yield from (f"not(self::{step})" for step in _steps(excluded))
        for element in elements:
            yield from (f"self::{step}" for step in _steps(element))
            yield from (step for step in _child_steps(element) if step not in _child_steps(excluded))
            yield from (f"not({step})" for step in _child_steps(excluded) if step not in _child_steps(element))
    for above in islice(excluded.ancestors, _LEVELS_UP):
        if isinstance(above, Element):
            steps = [*_steps(above), *([above.tag] if above.tag in _LANDMARKS else [])]
            yield from (f"not(ancestor::{step})" for step in steps)
    if _alternate(among):
        yield from ("position() mod 2 = 1", "position() mod 2 = 0")
    for way, node in (("../", excluded.parent), ("../../", excluded.parent and excluded.parent.parent), ("", excluded)):
        before = next((other for other in node.previous_siblings if isinstance(other, Element)), None) if node else None
        if before and before not in among and (heading := _literal(before)):
            yield f"not({way}preceding-sibling::*[1][normalize-space()={heading}])"
    if text := _literal(excluded):
        yield f"normalize-space()!={text}"
    elif text := _literal(excluded, cut=True):
        yield f"not(starts-with(normalize-space(),{text}))"
    yield from ("position()>1", "position()<last()")
    if excluded in among:
        yield f"position()!={among.index(excluded) + 1}"


def _steps(element: Element) -> tuple[str, ...]:
    if not _PLAIN_TAG.fullmatch(element.tag):
        return ()
    return steps_for(element.tag, element.attr("class"), *map(element.attr, ("id", *NAMING_ATTRIBUTES)))[0]


def _child_steps(element: Element) -> list[str]:
    children = [child for child in element.children if isinstance(child, Element) and _PLAIN_TAG.fullmatch(child.tag)]
    spanning = ["*[@colspan]"] if any(child.attr("colspan") for child in children) else []
    return [*spanning, *(child.tag for child in children), *(step for child in children for step in _steps(child))]


def _alternate(nodes: Sequence[Node]) -> bool:
    """Two kinds of row take turns, and only counting tells them apart."""
    kinds = [3 * sum(map(str.isdigit, node.text)) >= len(node.text.strip()) for node in nodes]
    return len(kinds) >= 4 and kinds[0] != kinds[1] and kinds[2:] == kinds[:-2]


def _literal(node: Node, *, cut: bool = False) -> str | None:
    text = _XML_SPACE.sub(" ", node.text).strip(" ")[: _LONGEST_TEXT if cut else None]
    quote = next((quote for quote in "'\"" if quote not in text), None)
    return f"{quote}{text}{quote}" if quote and 0 < len(text) <= _LONGEST_TEXT and "has-class" not in text else None
