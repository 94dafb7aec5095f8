"""From a few clicks to a rule for the whole site."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from gleanery.annotator.marks.locate import ATTRIBUTE_STEP, Hit, Scope, text_at
from gleanery.annotator.marks.locators import aligned
from gleanery.annotator.marks.model import Mark, Spot
from gleanery.annotator.marks.node_paths import path_of
from gleanery.annotator.marks.score import Constraints, Hits, Trial, hits_in, merits
from gleanery.learn.align.anchors import NAMING_ATTRIBUTES, steps_for
from gleanery.learn.align.choose_pages import spread
from gleanery.learn.columns import Robustness
from gleanery.learn.columns.column import NO_LABEL
from gleanery.learn.records.table_rows import predicates_for_rows
from gleanery.page.tree import Element, Node
from gleanery.recipe import Rule
from gleanery.recipe.cutting import cut
from gleanery.recipe.selecting import texts_at

PICTURE_ADDRESSES = ("data-src", "data-original", "data-lazy-src", "data-lazy", "src")
"""What a script would have put in `src` goes first."""

_MAX_SCOPES = 48
_MAX_SEEDS = 8
_LEVELS_UP = 8
_LONGEST_TEXT = 80
_LANDMARKS = ("aside", "nav", "footer", "header", "thead", "tfoot", "del", "s")
_XML_SPACE = re.compile(r"[ \t\r\n]+")
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9]*")


def generalise(mark: Mark, scopes: Sequence[Scope], saved: Rule) -> Rule:
    """A rule that finds what was clicked and not what was excluded, with alternatives if no one rule does.

    The mark's spots are those of these scopes' kind of page. The rule has no `fields` but in saved alternatives.
    """
    if not (spotted := [scope for scope in scopes if any(_is_in(spot, scope) for spot in mark.spots)]):
        return saved
    sample = tuple(dict.fromkeys([*spread(scopes, _MAX_SCOPES), *spotted]))
    return _generalised(mark.but(name="", id=0), sample, saved.model_dump_json())


def carrier_of(node: Node, mark: Mark) -> tuple[Node, str | None]:
    """The node that has the value, and its attribute: for an address, the link or the picture at the clicked node."""
    element = node if isinstance(node, Element) else node.parent
    if mark.kind == "node" or not isinstance(element, Element):
        return node, None
    if mark.type == "url" and (link := element.closest("a[href]") or element.select_one("a[href]")):
        return link, "href"
    if mark.type == "image" and (picture := element if element.tag == "img" else element.select_one("img")):
        addresses = (name for name in PICTURE_ADDRESSES if not (picture.attr(name) or "data:").startswith("data:"))
        return picture, next(addresses, "src")
    if element is node and not node.text.strip():
        return node, next((name for name in ("content", "alt", "title", "aria-label") if element.attr(name)), None)
    return node, None


@lru_cache(maxsize=128)
def _generalised(mark: Mark, scopes: tuple[Scope, ...], saved_json: str) -> Rule:
    """Remembered, since each preview asks again for the rules of all marks."""
    saved = Rule.model_validate_json(saved_json)
    layouts = [layout.model_copy(update={"alternatives": ()}) for layout in (saved, *saved.alternatives)]
    layouts = [layout for layout in layouts if layout.xpath or layout.data or layout.url]
    clicked, excluded = _hits_at(mark.clicked, mark, scopes), _hits_at(mark.excluded, mark, scopes)
    wish = Constraints(aligned(scopes), clicked, excluded, mark.many, mark.kind == "node", {})
    kept = [Trial(layout, wish.hits_of(layout), Robustness.NAME, NO_LABEL) for layout in layouts]
    wish = replace(wish, former={scope: hits for trial in reversed(kept) for scope, hits in trial.hits.items()})
    kept = [narrow for trial in kept if (narrow := _without_excluded(trial, wish))]
    for scope, hits in clicked.items() if mark.many else ():  # a click adds to the list that was there
        hits += (hit for hit in wish.former.get(scope, ()) if not wish.has(excluded.get(scope, ()), hit))
    chosen = _cover(wish, mark, kept) if clicked else []
    # A saved layout that is silent where the clicks are keeps its place. A wrong one stays only for the many pages that
    # the clicks don't serve.
    served = {scope for trial in chosen for scope in trial.hits}
    silent = [trial for trial in kept if not any(_reads(trial.rule, scope) for scope in clicked)]
    others = [trial for trial in kept if trial not in silent and trial not in chosen]
    chosen = [*silent, *chosen, *(others if 2 * len(served) <= len(scopes) else ())]
    first, *alternatives = [trial.rule for trial in chosen] or [Rule()]
    return first.model_copy(update={"alternatives": tuple(alternatives)})


def _reads(layout: Rule, scope: Scope) -> bool:
    return any(cut(layout, text) for text in texts_at(layout, scope.page, scope.node))


def _cover(wish: Constraints, mark: Mark, kept: list[Trial]) -> list[Trial]:
    """The fewest layouts that meet all clicks, in the order in which they are to be tried."""
    chosen: list[Trial] = []
    left = list(wish.clicked)
    while left:
        seeds = {scope: wish.clicked[scope] for scope in left[:_MAX_SEEDS]}
        trials = [*kept, *_trials(wish, mark, seeds)]
        trials += _unions(wish, trials, left[0])
        useful = [trial for trial in trials if any(wish.is_met(trial, scope) for scope in left)]
        if not useful:
            break
        merit = merits(useful, wish, seeds)

        def rank(trial: Trial, left: list[Scope] = left, merit: dict[Trial, float] = merit) -> tuple[int, int, float]:
            wrong = sum(scope in trial.hits and not wish.is_met(trial, scope) for scope in wish.clicked)
            return -wrong, sum(wish.is_met(trial, scope) for scope in left), merit[trial]

        best = max(useful, key=rank)
        met = [scope for scope in left if wish.is_met(best, scope)]
        is_overtaken = any(scope in trial.hits for trial in chosen for scope in met)
        chosen.insert(0 if is_overtaken else len(chosen), best)
        left = [scope for scope in left if scope not in met]
    return [_giving_way(trial, wish) if trial is not chosen[-1] else trial for trial in chosen]


def _giving_way(trial: Trial, wish: Constraints) -> Trial:
    """Narrowed, if it can be, to find nothing where a later layout has to."""
    wrong = {
        scope: trial.hits[scope] for scope in wish.clicked if scope in trial.hits and not wish.is_met(trial, scope)
    }
    return _without_excluded(trial, replace(wish, excluded=wrong)) or trial


def _trials(wish: Constraints, mark: Mark, seeds: Hits) -> Iterator[Trial]:
    seen = set()
    for scope, hit in [(scope, hit) for scope, hits in seeds.items() for hit in hits][:_MAX_SEEDS]:
        node = scope.page.node_at(hit.path)
        attribute = carrier_of(node, mark)[1] if node else None
        for locator, label in wish.alignment.ways_to(scope, hit.path, many=mark.many):
            if attribute or wish.is_record:
                locator = locator._replace(side=None, xpath=f"{locator.xpath}{f'/@{attribute}' if attribute else ''}")
            if locator in seen:
                continue
            seen.add(locator)
            rule = _without_headers(locator.as_rule(), scope, wish, hit)
            if wish.has(hits_in(rule, scope, wish.many, wish.is_record), hit) and (
                trial := _without_excluded(Trial(rule, wish.hits_of(rule), locator.hold, label), wish)
            ):
                yield trial


def _unions(wish: Constraints, trials: list[Trial], scope: Scope) -> list[Trial]:
    """Where clicks on one page lie in lists that no one XPath selects."""
    if not wish.many or any(wish.is_met(trial, scope) for trial in trials):
        return []
    parts: list[Trial] = []
    for click in wish.clicked[scope]:
        if not any(wish.has(part.hits[scope], click) for part in parts):
            label = next((part.rule.label for part in parts if part.rule.label), None)
            able = [trial for trial in trials if wish.has(trial.hits.get(scope, ()), click) and not trial.rule.side]
            able = [trial for trial in able if not label or trial.rule.label in (None, label)]
            merit = merits(able, wish, {scope: [click]})
            parts += sorted(able, key=merit.__getitem__)[-1:]
    label = next((part.rule.label for part in parts if part.rule.label), None)
    rule = Rule(xpath=" | ".join(part.rule.xpath or "" for part in parts), label=label)
    return [Trial(rule, wish.hits_of(rule), Robustness.INDEX, NO_LABEL)] if parts else []


def _without_excluded(trial: Trial, wish: Constraints) -> Trial | None:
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
    kept = clicked or spread(others, _MAX_SEEDS)
    nodes = [node for at, hit in kept if (node := at.page.node_at(hit.path))]
    among = [node for hit in trial.hits[scope] if (node := scope.page.node_at(hit.path))]
    excluded = scope.page.node_at(unwanted.path)
    for xpath in narrowed(trial.rule.xpath or "", excluded, nodes, among) if excluded else ():
        rule = trial.rule.model_copy(update={"xpath": xpath})
        if not wish.has(hits_in(rule, scope, wish.many, wish.is_record), unwanted):
            found = {at: hits_in(rule, at, wish.many, wish.is_record) for at in dict(kept)}
            if sum(wish.has(found[at], hit) for at, hit in kept) >= len(kept) * (1 if clicked else 0.5):
                return rule
    return None


def _without_headers(rule: Rule, scope: Scope, wish: Constraints, seed: Hit) -> Rule:
    """A table's headers and dividers are no records, unless one was clicked."""
    hits = hits_in(rule, scope, True, True) if wish.is_record and wish.many else []
    rows = [row for hit in hits if isinstance(row := scope.page.node_at(hit.path), Element)]
    if not (tests := predicates_for_rows(rows)):
        return rule
    narrower = rule.model_copy(update={"xpath": f"{rule.xpath}{tests}"})
    return narrower if wish.has(hits_in(narrower, scope, True, True), seed) else rule


def _hits_at(spots: Sequence[Spot], mark: Mark, scopes: Sequence[Scope]) -> Hits:
    hits: Hits = {}
    for spot in spots:
        for scope in scopes:
            if _is_in(spot, scope) and (node := scope.page.node_at(spot.path)):
                node, attribute = carrier_of(node, mark)
                stated = node.attr(attribute) if attribute and isinstance(node, Element) else None
                text = "" if mark.kind == "node" else stated or text_at(node, scope.page)
                hits.setdefault(scope, []).append(Hit(path_of(node), text))
    return hits


def _is_in(spot: Spot, scope: Scope) -> bool:
    return spot.page == scope.page.url and scope.holds(spot.path)


def narrowed(xpath: str, excluded: Node, kept: Sequence[Node], among: Sequence[Node]) -> Iterator[str]:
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
