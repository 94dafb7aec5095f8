"""Turns a site into training cases: its kinds of block with how good each is, and the right kind's columns."""

import re
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np

from benchmarks.list_models.sites import ListSite, Truth, score
from gleanery.learn.align.outline import Outline
from gleanery.learn.features.sample import Sample, language_of
from gleanery.learn.normalise import plain_once
from gleanery.learn.rank.network import Ranker
from gleanery.learn.records.blocks import BlockKind, boxes_in, text_in
from gleanery.learn.records.choose import kinds_in, trial_of
from gleanery.learn.records.runs import Block
from gleanery.learn.records.trial import Offer, Trial
from gleanery.schema import Field

_NUMBER = re.compile(r"\d(?:[\d.,]*\d)?")
_MIN_MATCH = 0.3
_MIN_QUALITY = 0.4


@dataclass
class SiteCases:
    """Each array of targets has a number from 0 to 1 for each row."""

    name: str
    family: str
    kind_rows: np.ndarray
    kind_targets: np.ndarray
    tried: list[int] = field(default_factory=list)
    """The places of the kinds that had a trial."""
    offers: list[list[Offer]] = field(default_factory=list)
    columns: list[tuple[Field, np.ndarray, np.ndarray]] = field(default_factory=list)
    """Each field's rows and targets in the best kind."""


class Study:
    """A site's kinds of block, each compared with the labelled records."""

    def __init__(self, site: ListSite) -> None:
        self.site = site
        outlines = [
            Outline(page, page.document.select_one(site.within) if site.within else None) for page in site.pages
        ]
        fields = [Field(name="title"), Field(name=site.record.name, many=True)] * site.is_nested
        self._sample = Sample(outlines, fields, language_of(site.pages), record_name="page" * site.is_nested)
        self._clues = [_weighed([_clues_of(record) for record in records]) for records in site.truth]
        self._shares: dict[Block, np.ndarray] = {}
        self.kinds, rows = kinds_in(self._sample, site.record)
        self.quality = np.array([self._quality(kind) for kind in self.kinds])
        best = self.quality.max(initial=0)
        self.is_usable = bool(self.kinds) and (best >= _MIN_QUALITY or not any(site.truth))
        targets = np.interp(self.quality / max(best, _MIN_QUALITY), [0.6, 0.9, 0.96, 0.995], [0, 0.3, 0.7, 1])
        self.cases = SiteCases(site.name, site.family, rows, targets)

    def try_kinds(self, at_a_glance: Ranker, count: int) -> SiteCases:
        """Try the best kind, and those that look best."""
        cases, best = self.cases, int(self.quality.argmax())
        likeliest = np.argsort(-at_a_glance.confidences(cases.kind_rows), kind="stable").tolist()
        cases.tried = list(dict.fromkeys([best] * any(self.site.truth) + likeliest))[:count]
        for at in cases.tried:
            trial = trial_of(self.kinds[at], self._sample, self.site.record, {})
            cases.offers.append(trial.offers())
            if at == best and any(self.site.truth):
                cases.columns = self._graded(trial)
        return cases

    def _matches(self, kind: BlockKind) -> dict[Block, tuple[Truth, float]]:
        """Each block's labelled record, with the share of it that the block shows."""
        matches = {}
        for at, blocks in kind.blocks.items():
            if 0 < len(self._clues[at]) < 6 * len(blocks) < 36 * len(self._clues[at]):
                shares = np.array([self._shares_of(at, block) for block in blocks])
                apart = np.subtract.outer(*(np.linspace(0, 1, size) for size in shares.shape))
                fits = (shares >= _MIN_MATCH) * (shares + 1 - abs(apart))  # both are in the page's order
                while fits.any():
                    place, record = np.unravel_index(fits.argmax(), fits.shape)
                    matches[blocks[place]] = self.site.truth[at][record], shares[place, record]
                    fits[place], fits[:, record] = 0, 0
        return matches

    def _shares_of(self, at: int, block: Block) -> np.ndarray:
        if block not in self._shares:
            attributes = [box.attributes for box in boxes_in(block) if box.attributes]
            text = text_in(block)[:6000]
            whole = plain_once(text + "".join(of.get("title", "") for of in attributes))
            links = {self.site.pages[at].absolute(of["href"]) for of in attributes if "href" in of}
            keys = links | set(map(_digits, _NUMBER.findall(text)))
            self._shares[block] = np.array([
                sum(weight for (is_text, clue), weight in clues if clue in (whole if is_text else keys))
                for clues in self._clues[at]
            ])  # fmt: skip
        return self._shares[block]

    def _quality(self, kind: BlockKind) -> float:
        """Nearly the F1 of the values in its blocks. A block too many counts half, as it may give no record."""
        matches = self._matches(kind)
        wanted = sum(map(len, self.site.truth))
        return 2 * sum(share for _, share in matches.values()) / (wanted + (len(matches) + len(kind.all)) / 2)

    def _graded(self, trial: Trial) -> list[tuple[Field, np.ndarray, np.ndarray]]:
        matches = self._matches(trial.kind)
        truth = {place: matches[block][0] for place, (_, block) in enumerate(trial.blocks) if block in matches}
        graded = []
        for name, measured in trial.measured.items():
            of = self.site.record.fields[name]
            grades = [
                [
                    _grade(of, values, column.cells[at][0].text, truth[at][name])
                    for at, values in found.items()
                    if name in truth.get(at, ())
                ]
                for column, found in zip(measured.columns, measured.found, strict=True)
            ]
            if any(grades):
                graded.append(
                    (of, measured.rows, np.array([np.mean(each) if each else 0 for each in grades], dtype=np.float32))
                )
        return graded


def _grade(of: Field, values: list[Any], text: str, truth: Any) -> float:
    """1 for the labelled value, and less where the suite only lets it pass."""
    value = as_json(values if of.many else values[0])
    if truth is None or not score.is_right(value, text, truth):
        return 0
    if of.type in ("text", "address") and isinstance(truth, list) and not of.many:
        return 1 if score.plain(value) in map(score.plain, truth) else 0.45
    return 1 if len(text) < 60 or of.many or of.type in ("url", "image") else 0.6


def as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_json(item) for item in value]
    return float(value) if isinstance(value, Decimal) else value


def _digits(number: str) -> str:
    return re.sub(r"\D", "", number).strip("0")


def _clues_of(record: Truth) -> list[tuple[bool, str]]:
    """What a record's block must hold: texts, and else addresses and the digits of numbers."""
    clues = []
    for truth in filter(None, record.values()):
        if isinstance(truth, list) or "all" in truth:
            clues.append((True, min(map(plain_once, truth if isinstance(truth, list) else truth["all"]), key=len)[:60]))
        elif "amount" in truth:
            clues.append((False, _digits(f"{truth['amount'][0]:f}")))
        else:
            exact = truth["exactly"][0]
            clues.append((False, exact if exact.startswith("http") else _digits(exact[8:10] or exact)))
    return clues


def _weighed(records: list[list[tuple[bool, str]]]) -> list[list[tuple[tuple[bool, str], float]]]:
    """A clue that many records share tells less. Each record's weights add up to 1."""
    counts = Counter(clue for clues in records for clue in clues)
    weights = [[(clue, counts[clue] ** -0.5 * (1 if len(clue[1]) > 2 else 0.5)) for clue in clues] for clues in records]
    return [[(clue, weight / sum(w for _, w in clues)) for clue, weight in clues] for clues in weights]
