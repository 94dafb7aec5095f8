"""Tries one kind of block: its blocks are a sample of their own, in which the record's fields are sought."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gleanery.learn.align.outline import Outline
from gleanery.learn.columns import Column, Nodes
from gleanery.learn.columns.cuts.forms import parts_by_form, wanted_parts
from gleanery.learn.columns.cuts.parts import parts_of
from gleanery.learn.columns.cuts.spans import times_in
from gleanery.learn.columns.cuts.trimming import without_edges
from gleanery.learn.features.layers import narrow
from gleanery.learn.features.matrix import Measured, measure
from gleanery.learn.features.of_field import FieldFeatures
from gleanery.learn.features.sample import Sample
from gleanery.learn.features.usual_places import leads_elsewhere
from gleanery.learn.meaning.types import likely_type
from gleanery.learn.normalise import comparable
from gleanery.learn.rank.candidate import Candidate
from gleanery.learn.rank.example_match import Shown, columns_showing
from gleanery.learn.rank.network import Ranker
from gleanery.learn.rank.rank import Ranking, Scorer, in_light_of
from gleanery.learn.records.block_columns import by_tags, from_attributes
from gleanery.learn.records.blocks import BlockKind, boxes_in
from gleanery.learn.records.citations import citation_parts
from gleanery.learn.records.column_features import BLOCK_FEATURES, ColumnDescriber, is_action
from gleanery.learn.records.flatten import flatten, stand_ins_for
from gleanery.learn.records.grids import headings_of
from gleanery.learn.records.headings import by_heading, headings_over, inherited
from gleanery.learn.records.kind_features import KIND_FEATURES
from gleanery.learn.records.pieces import is_bare_quantity, pieces_of
from gleanery.learn.records.runs import Block
from gleanery.learn.records.years import dates_under_headings
from gleanery.learn.vocabulary import Vocabulary, meanings_of
from gleanery.schema import Field

_EVEN_BLOCKS = 12
_ODD_BLOCKS = 4
_BLOCKS_SEARCHED = 80
_MAX_CANDIDATES = 30
_DOUBT_FOR_ODDS = 0.06
_MUCH_OF_A_NAME = 0.25
_MARKED_LABEL = 0.7  # "In stock" before a button is a value, and "Stock:" a label
_LENGTH, _YIELD = map(BLOCK_FEATURES.index, ("mean_length", "yield"))

_OF_CHOSEN = ("naming", "inherited", "is_piece", "value_variety", "leaves", "yield")
_OF_TRIAL = (
    "found", "least_found", "most_found", "found_count", "lead_found", "others_found", "typed_found", "named_found",
    "distinct_records", "complete", "seconds", "lead_is_a_limit",
    *(f"chosen_{name}" for name in _OF_CHOSEN), "expected",
)  # fmt: skip
_AMONG_TRIALS = ("found_behind", "named_behind", "expected_behind")
_OF_KIND = ("is_nested", "fields", "count", "left_out", "stretch_share", "holds_kind", "page_share")
TRIAL_FEATURES = ("glance", "glance_behind", *_OF_KIND, *_OF_TRIAL, *_AMONG_TRIALS)


class Offer(NamedTuple):
    """One field's columns in a trial, as plain numbers."""

    rows: np.ndarray
    """Of BLOCK_FEATURES."""
    values: np.ndarray
    """For each column and block, a number that stands for its value, or 0."""


@dataclass(frozen=True, eq=False)
class Trial:
    kind: BlockKind
    blocks: list[tuple[int, Block]]
    sample: Sample
    measured: dict[str, Measured]
    """For each field that is no list of records. The rows are of BLOCK_FEATURES."""
    left_after: dict[str, dict[str, int]]
    shown: Mapping[str, Shown]

    def rankings(self, ranker: Ranker) -> dict[str, Ranking]:
        rankings = {}
        for field in self.sample.fields:
            if measured := self.measured.get(field.name):
                confidences = _confidences(measured.rows, ranker).tolist()
                candidates = list(map(Candidate, measured.columns, measured.found, confidences, measured.rows))
                candidates = [candidate for candidate in candidates if candidate.column.is_open_to(field)]
                if shown := self.shown.get(field.name):
                    candidates = in_light_of(shown, candidates, self.sample, field)
                candidates.sort(key=lambda candidate: -candidate.confidence)
                rankings[field.name] = Ranking(field, candidates, self.left_after[field.name])
        return rankings

    def offers(self) -> list[Offer]:
        codes: dict[object, int] = {}
        offers = []
        for measured in self.measured.values():
            values = np.zeros((len(measured.found), len(self.blocks)), dtype=np.int32)
            for row, found in enumerate(measured.found):
                for at, on_block in found.items():
                    values[row, at] = codes.setdefault(comparable(on_block[0]), len(codes) + 1)
            offers.append(Offer(measured.rows, values))
        return offers


def _confidences(rows: np.ndarray, ranker: Ranker) -> np.ndarray:
    """Several columns may each be all but sure, so one that is behind a common column in odds counts for less."""
    scores = ranker.scores(ranker.inputs(rows))
    behind = np.maximum(scores[rows[:, _YIELD] > 0.5].max(initial=-np.inf) - scores, 0)
    return np.asarray(ranker.confidences(rows) * np.exp(-_DOUBT_FOR_ODDS * behind))


def blocks_to_try(kind: BlockKind, needed: Collection[Block] = ()) -> list[tuple[int, Block]]:
    """Blocks at even steps, those that add the most markup that these lack, and the `needed` ones."""
    chosen = {block for _, block in kind.spread(_EVEN_BLOCKS)} | set(needed)
    builds = {
        block: {
            (box.depth - block[0].depth, box.tag, len(box.kids) > 1, box.index * (box.tag == "td"), *box.steps[0][:1])
            for box in boxes_in(block)
            if box.text
        }
        for block in dict.fromkeys((*(block for _, block in kind.spread(_BLOCKS_SEARCHED)), *chosen))
    }
    seen = set().union(*(builds[block] for block in chosen))
    for _ in range(_ODD_BLOCKS):
        odd = max(builds, key=lambda block: len(builds[block] - seen))
        if builds[odd] - seen:
            chosen.add(odd)
            seen |= builds[odd]
    return [(at, block) for at, block in kind.all if block in chosen]


def try_kind(
    kind: BlockKind,
    blocks: list[tuple[int, Block]],
    around: Sample,
    record: Field,
    shown: Mapping[str, Shown] | None = None,
    texts: Collection[str] = (),
) -> Trial:
    """`shown` has each field's examples by the places of the `blocks`, and `texts` are the examples' texts."""
    outlines = [
        Outline(
            around.outlines[at].page,
            kind.node_of(block),
            headings_over(block[0]) if len(block) == 1 else headings_of(block, kind.rule),
        )
        for at, block in blocks
    ]
    fields, shown = stand_ins_for(record.fields), shown or {}
    types = set(map(likely_type, fields))

    def extend(columns: list[Column], nodes: Sequence[Nodes], vocabulary: Vocabulary) -> list[Column]:
        outer = inherited(kind, blocks, around, vocabulary)
        dates = [*dates_under_headings(columns, outer, around.language)] if "date" in types else []
        columns = [
            *dates,
            *by_heading(columns, nodes),
            *by_tags(columns, nodes),
            *outer,
            *without_edges(outer, around.language, has_year_field=False),
            *parts_of(outer, lists=False, language=around.language),
            *times_in(outer, around.language),
            *parts_by_form(outer, wanted_parts(vocabulary), vocabulary),
        ]
        return _distinct(
            [*columns, *pieces_of(columns, around.language, types), *citation_parts(columns), *from_attributes(nodes)]
        )

    sample = Sample(outlines, fields, around.language, record_name=record.name, shown=texts, extend=extend)
    describer, measured, left_after = ColumnDescriber(sample), {}, {}
    for field in (field for field in flatten(record.fields) if not field.fields):
        given = shown.get(field.name)
        showing = columns_showing(sample, field, given) if given and any(given.values()) else None
        evidence = FieldFeatures(sample, field, showing)
        if showing is None and leads_elsewhere(field, record.name):
            evidence.refuse(describer.is_own_page, unless_named=True)
        if showing is None and field.type == "text" and not field.choices:
            evidence.refuse(is_action, unless_named=True, min_strength=_MARKED_LABEL)
        if showing is None and field.type == "text" and "title" in meanings_of(field.name):
            evidence.refuse(is_bare_quantity, unless_named=True)
        narrowing = narrow(evidence, showing)
        best = narrowing._replace(kept=narrowing.kept[:_MAX_CANDIDATES], scores=narrowing.scores[:, :_MAX_CANDIDATES])
        columns = measure(evidence, best)
        measured[field.name] = Measured(columns.columns, columns.found, describer.rows(field, columns))
        left_after[field.name] = narrowing.left_after
    return Trial(kind, blocks, sample, measured, left_after, shown)


def _distinct(columns: list[Column]) -> list[Column]:
    """Leave out a column that only cuts again, with no label, what an earlier one holds."""
    seen: set[object] = set()
    kept = []
    for column in columns:
        key = tuple((at, *(cell.text for cell in cells)) for at, cells in column.cells.items())
        way, first = column.locators[0], column.first
        place = (key, first.box, first.names, first.label.text)
        if place not in seen and not (key in seen and (way.position or way.pattern) and not first.label.text):
            kept.append(column)
        seen |= {key, place}
    return kept


def trial_rows(
    kind_rows: np.ndarray, trials: Sequence[Sequence[Offer]], of_kinds: Ranker, scorer: Scorer
) -> np.ndarray:
    """A row of TRIAL_FEATURES for each kind that was tried."""
    counts = kind_rows[:, KIND_FEATURES.index("count")] + np.log2(kind_rows[:, KIND_FEATURES.index("coverage")])
    rows = np.array([_of_trial(offers, count, scorer) for offers, count in zip(trials, counts, strict=True)])
    compared = rows[:, [_OF_TRIAL.index(name) for name in ("found", "named_found", "expected")]]
    glances = np.clip(of_kinds.scores(of_kinds.inputs(kind_rows)), -6, 3)[:, None]
    own = kind_rows[:, [KIND_FEATURES.index(name) for name in _OF_KIND]]
    behind = np.minimum(compared.max(axis=0) - compared, 3)
    return np.hstack([glances, glances.max() - glances, own, rows, behind], dtype=np.float32)


def _of_trial(offers: Sequence[Offer], count: float, scorer: Scorer) -> list[float]:
    """Each field takes its likeliest column that no surer field has. `count` is the logarithm of the blocks' number."""
    offered = [offer for offer in offers if len(offer.rows)]
    if not offered:
        return [0] * len(_OF_TRIAL)
    gains = [scorer.confidences(offer.rows) * (offer.values > 0).mean(axis=1) for offer in offered]
    taken: list[np.ndarray] = []
    rows, found, seconds = [], [], []
    for gain, offer in sorted(zip(gains, offered, strict=True), key=lambda pair: -pair[0].max()):
        for values in taken:
            gain *= ~(offer.values == values).all(axis=1)
        best = gain.argmax()
        rows.append(offer.rows[best])
        found.append(gain[best])
        # A second column of other values that is as likely shows that a block holds several records.
        is_other = ((offer.values != offer.values[best]) | (offer.values == 0)).all(axis=1)
        is_like = abs(offer.rows[:, _LENGTH] - offer.rows[best, _LENGTH]) < 0.7
        seconds.append((gain * is_other * is_like).max())
        if gain[best] > 0.2:
            taken.append(offer.values[best])
    has, sure = dict(zip(BLOCK_FEATURES, np.array(rows).T, strict=True)), np.array(found)
    records = np.array(taken or [offered[0].values[0]]).T
    distinct = len(set(map(tuple, records))) / len(records)
    is_plain = (has["is_lead"] + has["wants_own_link"] + has["type_image"]) > 0
    is_typed = (has["is_text"] == 0) & ~is_plain
    missing = len(offers) - len(offered)
    return [
        sure.sum() / len(offers),
        0 if missing else sure.min(),
        sure.max(),
        math.log2(1 + (sure > 0.5).sum()),
        (sure * has["is_lead"]).sum(),
        (sure[~is_plain].sum() + 0.05) / ((~is_plain).sum() + missing + 0.1),
        (sure[is_typed].sum() + 0.05) / (is_typed.sum() + missing + 0.1),
        (sure * has["naming"]).sum() / len(offers),
        distinct,
        ((records > 0).mean(axis=1) > 0.5).mean(),
        sum(seconds) / (sure.sum() + 0.1),
        # A filter's links, such as "Up to $50", pass for titles with prices.
        (has["is_text"] * has["is_lead"] * (has["other_type"] > _MUCH_OF_A_NAME) * has["like_shapes"]).sum(),
        *((sure * has[name]).sum() / (sure.sum() + 1e-6) for name in _OF_CHOSEN),
        count + math.log2(distinct * (sure.sum() + 0.05) / len(offers)),
    ]
