"""Chooses the kinds of block that hold a list's records, by three trained models."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gleanery.learn.align.outline import Box
from gleanery.learn.columns import CellSource, Robustness
from gleanery.learn.features.sample import Sample
from gleanery.learn.normalise import plain
from gleanery.learn.rank.network import Ranker, load_ranker
from gleanery.learn.records.blocks import BlockKind, find_kinds, text_in
from gleanery.learn.records.column_features import BLOCK_FEATURES
from gleanery.learn.records.flatten import flatten_shown
from gleanery.learn.records.headings import headings_over
from gleanery.learn.records.kind_features import KIND_FEATURES, KindDescriber
from gleanery.learn.records.price_lists import adds_records, is_price_list
from gleanery.learn.records.runs import Block
from gleanery.learn.records.table_rows import is_by_headings, predicates_for_rows
from gleanery.learn.records.trial import TRIAL_FEATURES, Trial, blocks_to_try, trial_rows, try_kind
from gleanery.learn.vocabulary import EXACT
from gleanery.recipe import Rule
from gleanery.recipe.selecting import record_starts
from gleanery.schema import Field

ShownRecord = Mapping[str, list[Any]]
ShownRecords = Mapping[int, list[ShownRecord]]
"""A list's example records, for each outline that has some."""

MODEL_FILES = tuple(Path(__file__).with_name(f"list_{name}.npz") for name in ("kinds", "columns", "trials"))

_MAX_TRIALS = 4
_MAX_INNER = 3
_MAX_LAYOUTS = 3
_MAX_FURTHER = 2
_MAX_BEHIND = 5  # in log-odds: a kind that far behind the best at a glance gets no trial
_GOOD = 1  # in log-odds, at a glance
_SURE, _POSSIBLE = 0.9, 0.05
_FAR_MORE = 2
_MIN_FOR_LAYOUT = 0.5
_MIN_FOR_FURTHER = 0.3
_MIN_FOUND, _AS_FULL = 0.75, 0.98
_MANY_SIBLINGS = 0.1
_WRAPPERS = 2
_FOR_OWN_LABEL = 8  # times the odds: the models saw no real nested list, and doubt one whose items differ much


class ListModels(NamedTuple):
    kinds: Ranker
    """Scores a kind of block at a glance."""
    columns: Ranker
    """Gives a column's probability of being right, if the kind is."""
    trials: Ranker
    """Gives a kind's probability of being right, after its trial."""


def load_list_models(model: Path | None) -> ListModels:
    features = (KIND_FEATURES, BLOCK_FEATURES, TRIAL_FEATURES)
    return ListModels(*(load_ranker(model, *pair) for pair in zip(MODEL_FILES, features, strict=True)))


class ChosenKind(NamedTuple):
    trial: Trial
    confidence: float
    is_further: bool = False
    """It has more records for the pages of a kind before it."""


def choose_kinds(sample: Sample, record: Field, shown: ShownRecords, models: ListModels) -> list[ChosenKind]:
    """The likeliest kind, then others for the pages that lack it, then further lists on the same pages."""
    kinds, rows = kinds_in(sample, record)
    if not kinds:
        return []
    chooser = _Chooser(sample, record, shown, models, kinds, rows)
    layouts = chooser.layouts()
    return layouts if sample.record_name else chooser.with_further_lists(layouts)


class _Chooser:
    """Kinds are known by their places in `kinds`."""

    def __init__(
        self,
        sample: Sample,
        record: Field,
        shown: ShownRecords,
        models: ListModels,
        kinds: list[BlockKind],
        rows: np.ndarray,
    ) -> None:
        self._sample, self._record, self._shown, self._models = sample, record, shown, models
        self._kinds, self._rows = kinds, rows
        self._scores = models.kinds.scores(models.kinds.inputs(rows))
        self._by_score: list[int] = np.argsort(-self._scores, kind="stable").tolist()
        # Within a record, the next list that is built alike is another field's.
        self._takes_in = partial(_takes_in, across_sections=not sample.record_name)

    def layouts(self) -> list[ChosenKind]:
        held = np.array([len(examples_in(kind, self._shown)) for kind in self._kinds])
        left = [at for at in self._by_score if held[at] == held.max()]
        chosen: list[ChosenKind] = []
        covered: set[int] = set()
        while left and len(chosen) < _MAX_LAYOUTS:
            best, confidence = self._best_among(left, 2 if chosen else _MAX_TRIALS)
            if chosen and confidence < _MIN_FOR_LAYOUT:
                break
            chosen.append(ChosenKind(best, max(confidence, 0.9 * any(best.shown.values()))))
            covered |= best.kind.blocks.keys()
            left = [at for at in self._above(-_MAX_BEHIND / 2) if covered.isdisjoint(self._kinds[at].blocks)]
        return chosen

    def with_further_lists(self, layouts: list[ChosenKind]) -> list[ChosenKind]:
        """Only a price shows that a list with other markup holds the same kind of record."""
        has_prices = partial(is_price_list, record=self._record, language=self._sample.language)
        if not has_prices(layouts[0].trial.kind):
            return layouts
        chosen, left = list(layouts), [at for at in self._above(-_MAX_BEHIND) if has_prices(self._kinds[at])]
        for _ in range(_MAX_FURTHER):
            taken = [each.trial.kind for each in chosen]
            if not (left := [at for at in left if adds_records(self._kinds[at], taken)]):
                break
            best, confidence = self._best_among(left, 2)
            if confidence < _MIN_FOR_FURTHER:
                break
            chosen.append(ChosenKind(best, confidence, is_further=True))
        return chosen

    def _above(self, score: float) -> list[int]:
        return [at for at in self._by_score if self._scores[at] > score]

    def _best_among(self, left: list[int], count: int) -> tuple[Trial, float]:
        tried, models = self._worth_a_trial(left, count), self._models
        trials = [trial_of(self._kinds[at], self._sample, self._record, self._shown) for at in tried]
        of_trials = trial_rows(self._rows[tried], [trial.offers() for trial in trials], models.kinds, models.columns)
        confidences = models.trials.confidences(of_trials)
        odds = confidences * [_FOR_OWN_LABEL if self._is_under_its_name(trial.kind) else 1 for trial in trials]
        confidences = odds / (odds + 1 - confidences)
        return trials[_best_of(trials, confidences, of_trials, self._takes_in)], float(confidences.max())

    def _is_under_its_name(self, kind: BlockKind) -> bool:
        if not (kind.rule.label and self._sample.record_name):
            return False
        return bool(self._sample.vocabulary.of_label(kind.rule.label)[0, self._sample.place_of(self._record)] >= EXACT)

    def _worth_a_trial(self, left: list[int], count: int) -> list[int]:
        kinds, scores, first = self._kinds, self._scores, left[0]
        best = [at for at in left[:count] if scores[at] > scores[first] - _MAX_BEHIND]
        inner = (at for at in left if scores[at] > -_MAX_BEHIND and _lies_within(kinds[at], kinds[first]))
        wider = (at for at in left if at not in best and self._takes_in(kinds[at], kinds[first]))
        # A long list has many parts that look as good as it does, and they must not crowd it out.
        good = (at for at in left if scores[at] >= min(scores[first], _GOOD))
        longest = max(good, key=lambda at: len(kinds[at].all))
        return list(dict.fromkeys([*best, *islice(inner, _MAX_INNER), *islice(wider, 1), longest]))


def _best_of(
    trials: Sequence[Trial], confidences: np.ndarray, rows: np.ndarray, takes_in: Callable[[BlockKind, BlockKind], bool]
) -> int:
    """Of the likeliest kind and those that share its records, the one that promises the most right values.

    A building passes for a record, but its rooms are more records; so are all the tables with one table's headings,
    and all of a table's rows beside those of one class.
    """
    outer = trials[int(confidences.argmax())].kind
    is_wider = np.array([takes_in(trial.kind, outer) for trial in trials])
    is_rival = is_wider | [trial.kind is outer or _lies_within(trial.kind, outer) for trial in trials]
    is_rival |= (confidences > _SURE) & [not trial.kind.starts.isdisjoint(outer.starts) for trial in trials]
    # Rows that are left out go unnoticed, so a kind that adds siblings need not be as likely, nor as evenly filled.
    found = rows[:, TRIAL_FEATURES.index("found")]
    is_complete = found >= np.where(is_wider, _MIN_FOUND**2, _MIN_FOUND) * found[confidences.argmax()]
    is_as_full = found >= _AS_FULL * found[confidences.argmax()]
    odds = (confidences / confidences.max()) ** np.where(is_wider, 0.5, np.where(is_as_full, 0.7, 2))
    promised = 2 ** rows[:, TRIAL_FEATURES.index("expected")] * is_rival * is_complete
    # A schedule's cells are both more and fuller than its rows. Such a kind need only be possible.
    most = int(promised.argmax())
    is_far_ahead = promised[most] > _FAR_MORE * promised[confidences.argmax()] and found[most] == found[is_rival].max()
    return most if is_far_ahead and confidences[most] >= _POSSIBLE else int(np.argmax(odds * promised))


def _takes_in(kind: BlockKind, other: BlockKind, *, across_sections: bool) -> bool:
    """Whether it has the other's blocks or their wrappers, and all tables with their headings or many siblings.

    With `across_sections`, the blocks at the same place in other sections count as siblings.
    """
    shared = {box for start in other.starts for box in islice(start.upwards(), _WRAPPERS + 1) if box in kind.starts}
    if len(shared) < 0.8 * len(other.starts):
        return False
    parents = {start.parent for start in shared}
    has_headings = bool(headings_over(other.all[0][1][0]))  # then those tell which other tables are of its kind
    places = {place for start in shared if across_sections and not has_headings for place in _places_of(start)}
    added = kind.starts - shared
    siblings = sum(start.parent in parents or not places.isdisjoint(_places_of(start)) for start in added)
    return is_by_headings(kind.rule) or siblings >= max(2, _MANY_SIBLINGS * len(other.starts))


def _places_of(start: Box) -> set[tuple[str, ...]]:
    """Return each of its own steps with the tags around it.

    Cards differ in one of their classes, sections in their ids, and lists in whether they are numbered.
    """
    tags = ["ul" if box.tag == "ol" else box.tag for box in start.upwards()]
    return {(step, *tags) for step in (start.step, *start.steps[0])}


def _lies_within(inner: BlockKind, outer: BlockKind) -> bool:
    """Whether the outer kind's blocks hold most of the inner's, and often more than one."""
    held = sum(not outer.members.isdisjoint(start.upwards()) for start in inner.starts - outer.starts)
    return held > max(1.2 * len(outer.starts), len(inner.starts) / 2)


def kinds_in(sample: Sample, record: Field) -> tuple[list[BlockKind], np.ndarray]:
    """The kinds of block that may hold this list, each with its row of KIND_FEATURES."""
    others = [field for field in sample.fields if field.name != record.name]
    describer = KindDescriber(sample.outlines, record, others if sample.record_name else None, sample.language)
    kinds = find_kinds(
        sample.outlines,
        len(describer.fields),
        describer.is_named,
        [*_under_label(sample, record)],
        describer.names_field,
    )
    return kinds, describer.rows(kinds) if kinds else np.zeros((0, len(KIND_FEATURES)), dtype=np.float32)


def _under_label(sample: Sample, record: Field) -> Iterator[Rule]:
    """The lists that stand under a label like this list's name."""
    names = [field.name for field in sample.fields]
    for column in sample.columns:
        way = column.locators[0]
        is_labelled = (
            way.hold <= Robustness.SCOPED_LABEL and not way.delimiter and column.first.source == CellSource.NODE
        )
        if not is_labelled or sample.vocabulary.of_label(way.label or "")[0, names.index(record.name)] < 0.5:
            continue
        if column.is_list:
            rows = record_starts(way.as_rule(), sample.outlines[next(iter(column.cells))].node)
            yield Rule(xpath=f"{way.xpath}{predicates_for_rows(rows)}", label=way.label)
        elif (box := column.first.box) and any(child.tag == "br" for child in box.children):
            yield Rule(xpath=way.xpath, label=way.label, each="line")


def trial_of(kind: BlockKind, sample: Sample, record: Field, shown: ShownRecords) -> Trial:
    examples = examples_in(kind, shown)
    blocks = blocks_to_try(kind, examples)
    by_field: dict[str, dict[int, list[Any]]] = {}
    for place, (_, block) in enumerate(blocks):
        for name, given in flatten_shown(examples.get(block, {}), record.fields).items():
            by_field.setdefault(name, {})[place] = given
    return try_kind(kind, blocks, sample, record, by_field, set(texts_in(list(examples.values()))))


def examples_in(kind: BlockKind, shown: ShownRecords) -> dict[Block, ShownRecord]:
    """Put each example under the block with most of its texts. The others may be inherited, but not in other blocks."""
    found: dict[Block, ShownRecord] = {}
    for at, examples in shown.items():
        blocks = {block: plain(text_in(block)) for block in kind.blocks.get(at, ())}
        for example in examples:
            texts = [plain(given) for given in texts_in([example]) if not given.startswith(("http", "/"))]
            shares = {
                block: sum(len(text) for text in texts if text in whole)
                for block, whole in blocks.items()
                if block not in found
            }
            if shares and shares[best := max(shares, key=shares.__getitem__)]:
                rest = [text for text in texts if text not in blocks[best]]
                is_divided = any(text in whole for text in rest if len(text) > 3 for whole in blocks.values())
                if len(rest) <= 2 * (len(texts) - len(rest)) and not is_divided:
                    found[best] = example
    return found


def texts_in(shown: Sequence[ShownRecord]) -> Iterator[str]:
    for record in shown:
        for given in record.values():
            for value in given:
                yield from texts_in([value]) if isinstance(value, Mapping) else [str(value)]
