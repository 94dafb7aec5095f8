"""Relearns the rules that have drifted. The values stored before are the examples, and pages kept aside the test."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from gleanery.learn.examples.example import Example
from gleanery.learn.expectations import with_expectations
from gleanery.learn.learner import learn_recipe
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.extractor import Extractor
from gleanery.repair.compare import PageValues, Visit, page_values, values_in
from gleanery.repair.drift import REFORMATTED, Baseline, Drift, Known, find_drift
from gleanery.repair.sales import sales_on
from gleanery.repair.variants import as_strict_as, cut_as_before, in_other_formats, traced_rules
from gleanery.schema import Field

_ROUNDS = 3  # a later one is for the pages that the first repair still misreads
_MAX_LEARNED, _MAX_TRIED = 16, 60
_CONVINCING = 0.9
_UNHARMED = 0.97
_SURE_WITHOUT_EXAMPLES = 0.7
_MAX_WAYS = 8
NO_RECORD = "the page shows nothing of its record"


@dataclass(frozen=True)
class Review:
    recipe: Recipe
    repaired: dict[str, str]
    """For each field, the sign of its drift."""
    doubts: dict[Visit, dict[str, str]]
    """For each page, the fields whose values are still in doubt, and why."""


def review(recipe: Recipe, visits: Sequence[Visit], steady: Known, known: Known, model: Path | None = None) -> Review:
    """Check the visits for drift, and repair the recipe where that is possible.

    `steady` pages have not changed, and a repair must read them as before. Drift is measured against `known`.
    """
    if not known:
        return Review(recipe, {}, {})
    for visit in visits:
        visit.sales = sales_on(visit, recipe)
    baseline, read = Baseline(known, steady), _read(recipe, visits)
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
    """Yield the changes that a repair would make though the site has not made them."""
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
        """Return the recipe with each new rule that is convincing, or None if there is none."""
        if not self._aside:
            return None
        recipe, pages = self._recipe, [visit.now.page for visit in self._taught]
        examples = [example for visit in self._taught for example in _examples_of(visit)]
        learned = learn_recipe(pages, recipe.site_schema, examples=examples, previous=recipe, model=model)
        units = {_unit(recipe, drift.path) for drift in self._drifts}
        for unit in (unit for unit in ("", *recipe.schema.fields) if unit in units):
            if _rule(recipe, unit).pinned:
                continue
            trials: list[_Trial] = []
            for rule in self._candidates(recipe, unit, _rule(learned, unit)):
                trials += self._trials(recipe, unit, rule)
                if not all(trial.faults for trial in trials):
                    break
            if trials:
                recipe = _with_rule(recipe, unit, min(trials, key=lambda trial: trial.faults).rule)
        return None if recipe == self._recipe else recipe

    def _candidates(self, recipe: Recipe, unit: str, learned: Rule) -> Iterator[Rule]:
        old = _rule(recipe, unit)
        field = recipe.schema.fields[unit] if unit else Field(name="", fields=recipe.site_schema.fields)
        recall = partial(self._recall, recipe, unit)
        if any(drift.reason == REFORMATTED and _unit(recipe, drift.path) == unit for drift in self._drifts):
            yield from sorted(in_other_formats(old, field), key=recall, reverse=True)[:1]
        if not learned.is_blank:
            yield from self._expecting(recipe, unit, learned)
            if (cut := cut_as_before(learned, old)) != learned:
                yield from self._expecting(recipe, unit, cut)
        if not field.fields and (traced := max(traced_rules(self._taught, unit, old), key=recall, default=None)):
            yield from self._expecting(recipe, unit, traced)

    def _expecting(self, recipe: Recipe, unit: str, rule: Rule) -> Iterator[Rule]:
        """Give the rule what it sees on the pages in doubt. Only stored values can make it accept more than the old.

        Otherwise pages that have lost their price would teach it to take a stray number or a neighbour's price.
        """
        doubted = (visit for drift in self._drifts if _unit(recipe, drift.path) == unit for visit in drift.visits)
        pages = [visit.now.page for visit in dict.fromkeys(doubted)][:_MAX_LEARNED]
        observe = partial(with_expectations, shown=recipe.schema.fields)
        old = _rule(recipe, unit)
        if not old.expect:
            known = [text.page for text, _ in self._baseline.known[:_MAX_LEARNED]]
            old = _rule(observe(_only(recipe, unit, old), known), unit)
        loose, wary = (_rule(observe(_only(recipe, unit, rule), pages, is_wary=it), unit) for it in (False, True))
        yield (strict := as_strict_as(wary, old))
        if loose != strict and self._recall(recipe, unit, loose) > self._recall(recipe, unit, strict):
            yield loose

    def _recall(self, recipe: Recipe, unit: str, rule: Rule) -> float:
        read = _read(_only(recipe, unit, rule), self._taught)
        paths = [path for path in self._baseline.profiles if _unit(recipe, path) == unit]
        return sum(share for visit in read for path in paths for share in _recalled(visit, read[visit], path))

    def _trials(self, recipe: Recipe, unit: str, new: Rule) -> list[_Trial]:
        """Return the convincing ways to use it.

        The old rule stays where that does no harm: both layouts may be live.
        """
        paths, old = [path for path in self._baseline.profiles if _unit(recipe, path) == unit], _rule(recipe, unit)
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
    """Return a few pages for each drift, so that a rare field has examples too, and then the first of the rest."""
    chosen = [
        visit
        for drift in drifts
        for visit in [visit for visit in visits if drift.path in visit.before and visit in drift.visits][:2]
    ]
    return list(dict.fromkeys([*chosen, *visits]))[:_MAX_LEARNED]


def _recalled(visit: Visit, now: PageValues, path: str) -> Iterator[float]:
    """Yield how much of what the page said before is read again. A value that has left the page proves nothing."""
    expected, values = visit.expected(path), values_in(now, path)
    before = {said.value for said in expected}
    if visit.still_shows(path):
        kept = {said.value for said in expected if said.value in values or visit.now.has(said.text)}
        added = [said for said in now.get(path, ()) if said.value not in before]
        misread = sum(bool(visit.former and visit.former.has(said.text)) for said in added)
        yield len(kept & values) / (len(kept) + misread)
    elif values and values == before:  # the same values, written in another way
        yield 1


def _agreement(recipe: Recipe, pages: Known, paths: list[str]) -> float:
    extractor = Extractor(recipe)
    read = [(page_values(extractor.records(text.page)), said) for text, said in pages]
    same = [all(values_in(now, path) == values_in(said, path) for path in paths) for now, said in read]
    return sum(same) / len(same) if same else 1


def _read(recipe: Recipe, visits: Sequence[Visit]) -> dict[Visit, PageValues]:
    return {visit: page_values(visit.records(recipe)) for visit in visits}


def _examples_of(visit: Visit) -> Iterator[Example]:
    """Give the stored values that the page still shows. A former price teaches by the one that has replaced it."""

    def as_shown(text: str, path: str) -> str | None:
        replaced = {said.text: price and price.text for said, price in visit.sales.get(path, {}).items()}
        return replaced[text] if text in replaced else text if visit.now.has(text) else None

    def still_shown(texts: dict[str, Any], within: str) -> dict[str, list[Any]]:
        fields = {}
        for name, shown in texts.items():
            listed, path = shown if isinstance(shown, list) else [shown], within + name
            kept = [
                still_shown(each, f"{path}.") if isinstance(each, dict) else as_shown(each, path) for each in listed
            ]
            if any(kept):
                fields[name] = list(filter(None, kept))
        return fields

    for record in visit.records_before:
        if fields := still_shown(record.text, ""):
            yield Example(fields, url=visit.now.page.url)


def _unit(recipe: Recipe, path: str) -> str:
    """Return what is repaired as one: a top-level field, or "" for a list's records, with all their fields."""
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
    """Return a recipe for that field alone, since another that is required may be broken too."""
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
