"""From a few clicks to a rule for the whole site."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from gleanery.annotator.marks.locate import Hit, Scope, text_at
from gleanery.annotator.marks.model import Mark, Spot
from gleanery.annotator.marks.node_paths import path_of
from gleanery.annotator.marks.rules.exclude import without_excluded
from gleanery.annotator.marks.rules.locators import aligned
from gleanery.annotator.marks.rules.score import Constraints, Hits, Trial, hits_in, merits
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
_CLOSE = 0.1  # in merit: about what it counts for to be right on one more page of the sample


def generalise(mark: Mark, scopes: Sequence[Scope], saved: Rule) -> Rule:
    """A rule that finds what was clicked and not what was excluded, with alternatives if no one rule does.

    The mark's spots are those of these scopes' kind of page. The rule has no `fields` but in saved alternatives.
    """
    if not any(scope.has(spot) for scope in scopes for spot in mark.spots):
        return saved
    return _generalised(_essence(mark), _sample(mark, scopes), saved.model_dump_json())


def close_locators(mark: Mark, scopes: Sequence[Scope]) -> list[str]:
    """Name the locators that meet all clicks, are about as likely as the best, and find other values on the sample."""
    wish = _constraints(mark, _sample(mark, scopes))
    trials = [trial for trial in _trials(wish, mark, wish.clicked) if all(wish.is_met(trial, s) for s in wish.clicked)]
    merit = merits(trials, wish, wish.clicked) if trials else {}
    rivals: list[Trial] = []
    for trial in sorted(trials, key=merit.__getitem__, reverse=True):
        if not rivals or (merit[rivals[0]] - merit[trial] <= _CLOSE and all(_conflict(trial, o) for o in rivals)):
            rivals.append(trial)
    return [trial.name for trial in rivals]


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


def _essence(mark: Mark) -> Mark:
    """Keep only what the rule depends on."""
    keys = ("kind", "many", "type", "clicked", "excluded", "locator")
    return Mark(id=0, parent=None if mark.parent is None else 0, name="", **{key: getattr(mark, key) for key in keys})


def _sample(mark: Mark, scopes: Sequence[Scope]) -> tuple[Scope, ...]:
    spotted = (scope for scope in scopes if any(map(scope.has, mark.spots)))
    return tuple(dict.fromkeys([*spread(scopes, _MAX_SCOPES), *spotted]))


def _constraints(mark: Mark, scopes: tuple[Scope, ...]) -> Constraints:
    clicked, excluded = _hits_at(mark.clicked, mark, scopes), _hits_at(mark.excluded, mark, scopes)
    return Constraints(aligned(scopes), clicked, excluded, mark.many, mark.kind == "node", {})


def _conflict(one: Trial, other: Trial) -> bool:
    """Tell whether both find something in some scope, and not the same."""
    shared = one.hits.keys() & other.hits.keys()
    return any([hit.text for hit in one.hits[scope]] != [hit.text for hit in other.hits[scope]] for scope in shared)


@lru_cache(maxsize=128)
def _generalised(mark: Mark, scopes: tuple[Scope, ...], saved_json: str) -> Rule:
    """Remembered, since each preview asks again for the rules of all marks."""
    saved = Rule.model_validate_json(saved_json)
    layouts = [layout.model_copy(update={"alternatives": ()}) for layout in (saved, *saved.alternatives)]
    layouts = [layout for layout in layouts if layout.xpath or layout.data or layout.url]
    wish = _constraints(mark, scopes)
    clicked, excluded = wish.clicked, wish.excluded
    kept = [Trial(layout, wish.hits_of(layout), Robustness.NAME, NO_LABEL) for layout in layouts]
    wish = replace(wish, former={scope: hits for trial in reversed(kept) for scope, hits in trial.hits.items()})
    kept = [narrow for trial in kept if (narrow := without_excluded(trial, wish))]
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

        def rank(trial: Trial, left: list[Scope] = left, merit: dict[Trial, float] = merit) -> tuple[float, ...]:
            wrong = sum(scope in trial.hits and not wish.is_met(trial, scope) for scope in wish.clicked)
            return -wrong, sum(wish.is_met(trial, scope) for scope in left), trial.name == mark.locator, merit[trial]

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
    return without_excluded(trial, replace(wish, excluded=wrong)) or trial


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
            if mark.parent is None:  # a page's own list stands under its title, which other pages don't share
                label = NO_LABEL
            name = rule.model_dump_json(exclude_defaults=True)
            if wish.has(hits_in(rule, scope, wish.many, wish.is_record), hit) and (
                trial := without_excluded(Trial(rule, wish.hits_of(rule), locator.hold, label, name=name), wish)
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
            if scope.has(spot) and (node := scope.page.node_at(spot.path)):
                node, attribute = carrier_of(node, mark)
                stated = node.attr(attribute) if attribute and isinstance(node, Element) else None
                text = "" if mark.kind == "node" else stated or text_at(node, scope.page)
                hits.setdefault(scope, []).append(Hit(path_of(node), text))
    return hits
