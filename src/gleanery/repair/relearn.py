"""Relearns the rules that have drifted. The values stored before are the examples, and pages kept aside the test."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from gleanery.learn.examples.example import Example
from gleanery.learn.learner import learn_recipe
from gleanery.learn.normalise import plain
from gleanery.page.text import squeeze, text_of
from gleanery.page.tree import Element
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.extractor import Extractor
from gleanery.recipe.xpaths import compile_xpath
from gleanery.repair.compare import PageValues, Visit, statement_of, values_in
from gleanery.repair.drift import Baseline, Drift, Known, find_drift

_ROUNDS = 3  # a later one is for the pages that the first repair still misreads
_MAX_LEARNED, _MAX_TRIED = 16, 60
_CONVINCING = 0.9
_UNHARMED = 0.97
_SURE_WITHOUT_EXAMPLES = 0.7
_MAX_WAYS = 8
NO_RECORD = "the page shows nothing of its record"
_MAX_RULES = 12
_NAME = re.compile(r"[\w-]+")
_NEAREST_HEADING = "preceding::*[self::h2 or self::h3 or self::h4 or self::h5 or self::h6][1]"


@dataclass(frozen=True)
class Review:
    recipe: Recipe
    repaired: dict[str, str]
    """For each field, the sign of its drift."""
    doubts: dict[Visit, dict[str, str]]
    """For each page, the fields whose values are still in doubt, and why."""


def review(recipe: Recipe, visits: Sequence[Visit], steady: Known, known: Known, model: Path | None = None) -> Review:
    """`steady` pages have not changed, and a repair must read them as before. Drift is measured against `known`."""
    if not known:
        return Review(recipe, {}, {})
    baseline, read = Baseline(known), _read(recipe, visits)
    strangers = [visit for visit in visits if baseline.is_another_page(visit, read[visit])]
    visits = [visit for visit in visits if visit not in strangers]
    drifts = find_drift({visit: read[visit] for visit in visits}, baseline)
    repaired: dict[str, str] = {}
    first_drifts = drifts
    for _ in range(_ROUNDS):
        mended = _Repair(recipe, visits, drifts, steady, baseline).attempt(model) if drifts else None
        if mended is None:
            break
        changed = [d for d in drifts if _rule(mended, _unit(recipe, d.path)) != _rule(recipe, _unit(recipe, d.path))]
        repaired = {drift.path: drift.reason for drift in changed} | repaired
        recipe, drifts = mended, find_drift(_read(mended, visits), baseline)
    doubts = {visit: dict.fromkeys(visit.before, NO_RECORD) for visit in strangers}
    for drift in (*_misread(recipe, [drift for drift in first_drifts if drift.path in repaired]), *drifts):
        for visit in drift.visits:
            doubts.setdefault(visit, {})[drift.path] = drift.reason
    return Review(recipe, repaired, doubts)


def _misread(recipe: Recipe, repaired: list[Drift]) -> Iterator[Drift]:
    """A repair that convinces as a whole must still make no change that the site has not made."""
    read = _read(recipe, list({visit for drift in repaired for visit in drift.visits}))
    for drift in repaired:
        visits = [visit for visit in drift.visits if min(_recalled(visit, read[visit], drift.path), default=1) < 1]
        yield Drift(drift.path, "the repaired rule reads something else than was stored", visits)


class _Trial(NamedTuple):
    faults: float
    """The pages that stay in doubt or are misread, and less than one more for misreading the former layout."""
    rule: Rule


class _Repair:
    def __init__(
        self, recipe: Recipe, visits: Sequence[Visit], drifts: list[Drift], steady: Known, baseline: Baseline
    ) -> None:
        self._recipe, self._visits, self._drifts = recipe, visits, drifts
        self._steady, self._baseline = steady, baseline
        doubted = Counter(visit for drift in drifts for visit in drift.visits)
        # Pages that all say the same are a notice, whatever their addresses.
        alike = Counter(tuple(visit.now.lines) for visit in doubted if not visit.before)
        pages = [visit for visit, _ in doubted.most_common() if visit.before or alike[tuple(visit.now.lines)] == 1]
        pages.sort(key=lambda visit: not visit.before)
        self._aside = pages[1::3]
        rest = [visit for visit in pages if visit not in self._aside]
        self._taught = _covering(rest, drifts)

    def attempt(self, model: Path | None) -> Recipe | None:
        """The recipe with each new rule that is convincing, or None if there is none."""
        if not self._aside:
            return None
        recipe, pages = self._recipe, [visit.now.page for visit in self._taught]
        examples = [example for visit in self._taught for example in _examples_of(visit)]
        learned = learn_recipe(pages, recipe.site_schema, examples=examples, previous=recipe, model=model)
        units = {_unit(recipe, drift.path) for drift in self._drifts}
        for unit in (unit for unit in ("", *recipe.schema.fields) if unit in units):
            old, new = _rule(recipe, unit), _rule(learned, unit)
            if old.pinned:
                continue
            trials = [] if new.is_blank else self._trials(recipe, unit, new)
            if unit and not recipe.schema.fields[unit].fields and all(trial.faults for trial in trials):
                traced = traced_rules(self._taught, unit, old)
                if best := max(traced, key=partial(self._recall, recipe, unit), default=None):
                    trials += self._trials(recipe, unit, best)
            if trials:
                recipe = _with_rule(recipe, unit, min(trials, key=lambda trial: trial.faults).rule)
        return None if recipe == self._recipe else recipe

    def _recall(self, recipe: Recipe, unit: str, rule: Rule) -> float:
        read = _read(_only(recipe, unit, rule), self._taught)
        return sum(share for visit in read for share in _recalled(visit, read[visit], unit))

    def _trials(self, recipe: Recipe, unit: str, new: Rule) -> list[_Trial]:
        """The convincing ways to use it. The old rule stays where that does no harm: both layouts may be live."""
        paths, old = [path for path in self._baseline.habits if _unit(recipe, path) == unit], _rule(recipe, unit)
        doubted = {visit for drift in self._drifts if drift.path in paths for visit in drift.visits}
        sound = [visit for visit in self._visits if visit not in doubted][:_MAX_TRIED]
        steady = [*self._steady, *((visit.now, said) for visit, said in _read(self._recipe, sound).items())]
        formers = [(visit.former, visit.before) for visit in self._aside[:_MAX_LEARNED] if visit.former]
        trials = []
        for rule in (_in_turn(new, old), _in_turn(old, new), new):
            trial = _only(recipe, unit, rule)
            read = _read(trial, self._visits)
            left = {v for drift in find_drift(read, self._baseline, paths) for v in drift.visits}
            # Where it finds nothing, it has misread nothing: that page stays in doubt.
            aside = [visit for visit in self._aside if visit in doubted and (read[visit] or visit not in left)]
            recalled = [share for visit in aside for path in paths for share in _recalled(visit, read[visit], path)]
            is_sure = (new.confidence or 0) >= _SURE_WITHOUT_EXAMPLES and any(read[visit] for visit in aside)
            is_convincing = sum(recalled) >= _CONVINCING * len(recalled) if recalled else is_sure
            if is_convincing and len(left) < len(doubted) and _agreement(trial, steady, paths) >= _UNHARMED:
                misread = sum(1 - share for v in doubted for path in paths for share in _recalled(v, read[v], path))
                trials.append(_Trial(len(left) + misread + (1 - _agreement(trial, formers, paths)) / 2, rule))
                if not trials[-1].faults:
                    break
        return trials


def _covering(visits: list[Visit], drifts: list[Drift]) -> list[Visit]:
    """A few pages for each drift, so that a rare field has examples too, and then the first of the rest."""
    chosen = [
        visit
        for drift in drifts
        for visit in [visit for visit in visits if drift.path in visit.before and visit in drift.visits][:2]
    ]
    return list(dict.fromkeys([*chosen, *visits]))[:_MAX_LEARNED]


def _recalled(visit: Visit, now: PageValues, path: str) -> Iterator[float]:
    """How much of what the page said before is read again. A value that has left the page proves nothing."""
    if visit.still_shows(path):
        before, values = values_in(visit.before, path), values_in(now, path)
        kept = {said.value for said in visit.before[path] if said.value in values or visit.now.has(said.text)}
        added = [said for said in now.get(path, ()) if said.value not in before]
        misread = sum(bool(visit.former and visit.former.has(said.text)) for said in added)
        yield len(kept & values) / (len(kept) + misread)


def _agreement(recipe: Recipe, pages: Known, paths: list[str]) -> float:
    extractor = Extractor(recipe)
    read = [(statement_of(extractor.records(wording.page)), said) for wording, said in pages]
    same = [all(values_in(now, path) == values_in(said, path) for path in paths) for now, said in read]
    return sum(same) / len(same) if same else 1


def _read(recipe: Recipe, visits: Sequence[Visit]) -> dict[Visit, PageValues]:
    extractor = Extractor(recipe)
    return {visit: statement_of(extractor.records(visit.now.page)) for visit in visits}


def _examples_of(visit: Visit) -> Iterator[Example]:
    def still_shown(texts: dict[str, Any]) -> dict[str, list[Any]]:
        fields = {}
        for name, shown in texts.items():
            listed = shown if isinstance(shown, list) else [shown]
            kept = [still_shown(each) if isinstance(each, dict) else visit.now.has(each) and each for each in listed]
            if any(kept):
                fields[name] = list(filter(None, kept))
        return fields

    for record in visit.records_before:
        if fields := still_shown(record.text):
            yield Example(fields, url=visit.now.page.url)


def _unit(recipe: Recipe, path: str) -> str:
    """What is repaired as one: a top-level field, or "" for a list's records, whose rules are relative to theirs."""
    return path.partition(".")[0] if not recipe.is_list else ""


def _rule(recipe: Recipe, unit: str) -> Rule:
    if unit:
        return recipe.fields.get(unit, Rule())
    return (recipe.records or Rule()).model_copy(update={"fields": recipe.fields})


def _with_rule(recipe: Recipe, unit: str, rule: Rule) -> Recipe:
    if unit:
        return replace(recipe, fields=recipe.fields | {unit: rule})
    return replace(recipe, records=rule.model_copy(update={"fields": {}}), fields=rule.fields)


def _only(recipe: Recipe, unit: str, rule: Rule) -> Recipe:
    """A recipe for that field alone, since another that is required may be broken too."""
    if not unit:
        return _with_rule(recipe, unit, rule)
    names = [unit, *filter(None, [recipe.schema.fields[unit].months_of])]
    fields = {name: recipe.schema.fields[name].model_copy(update={"required": False}) for name in names}
    return replace(_with_rule(recipe, unit, rule), schema=recipe.schema.model_copy(update={"fields": fields}))


def _in_turn(first: Rule, second: Rule) -> Rule:
    ways: list[Rule] = []
    for rule in (first, second):
        for way in (rule, *rule.alternatives):
            way = way.model_copy(update={"alternatives": (), "fields": way.fields or rule.fields})
            if not way.is_blank and way not in ways:
                ways.append(way)
    return ways[0].model_copy(update={"alternatives": tuple(ways[1:_MAX_WAYS])})


def traced_rules(visits: Sequence[Visit], name: str, old: Rule) -> list[Rule]:
    """By a class that the values' nodes have on most of the pages, alone or under the heading that they share."""
    showing = [visit for visit in visits if visit.still_shows(name)]
    places = Counter(place for visit in showing for place in dict.fromkeys(_places(visit, name)))
    formats = old.model_dump(include={"decimal", "date_order", "currency", "unit"})
    return [
        Rule(xpath=xpath, label=label, confidence=round(count / len(showing), 2), **formats)
        for (xpath, label), count in places.most_common(_MAX_RULES)
        if count >= max(2, len(showing) / 2)
    ]


def _places(visit: Visit, name: str) -> Iterator[tuple[str, str | None]]:
    texts = {plain(said.text) for said in visit.before[name]}
    for node in visit.now.page.document.select("body [class]"):
        if plain(node.text) in texts or (len(node.text) < 200 and plain(text_of(node)) in texts):
            headings = compile_xpath(_NEAREST_HEADING)(node, label="")
            for word in filter(_NAME.fullmatch, (node.attr("class") or "").split()):
                xpath = f"//{node.tag}[has-class('{word}')]"
                yield xpath, None
                for heading in headings if isinstance(headings, list) else ():
                    if isinstance(heading, Element):
                        yield f"{xpath}[{_NEAREST_HEADING}[normalize-space()=$label]]", squeeze(heading.text)
