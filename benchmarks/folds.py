"""Divides the labelled sites into folds, each with a ranker that trained on none of its sites.

The sites of `open` go by their kind of record, so that their ranker saw no site of that kind, nor of one akin to it.
The others go by company.
"""

import hashlib
from pathlib import Path
from typing import NamedTuple

from benchmarks.labelled_sites import SUITES, family_of, folder_of, kind_of, schema_of
from gleanery.learn.training.dataset import Case
from gleanery.learn.training.optimiser import folds_of

RANKERS = Path(__file__).with_name("held_out_rankers")

_FOLDS = 5


class Fold(NamedTuple):
    sites: frozenset[str]
    families: frozenset[str]
    kinds: frozenset[str]

    @property
    def ranker(self) -> Path:
        """Named by the fold's sites, so that a ranker is never used on sites other than those that it left out."""
        return RANKERS / f"{hashlib.sha256(' '.join(sorted(self.sites)).encode()).hexdigest()[:12]}.npz"

    def leaves_out(self, case: Case) -> bool:
        return case.family in self.families or kind_of(case.kind) in self.kinds


def folds() -> list[Fold]:
    kinds = {case.name: kind_of(schema_of(case).name) for case in folder_of("open").iterdir()}
    others = {case.name for suite in SUITES for case in folder_of(suite).iterdir()} - kinds.keys()
    by_kind, by_family = folds_of(kinds.values(), _FOLDS), folds_of([*map(family_of, others)], _FOLDS)
    found = []
    for its_kinds, families in zip(by_kind, by_family, strict=True):
        sites = {name for name, kind in kinds.items() if kind in its_kinds}
        sites |= {name for name in others if family_of(name) in families}
        found.append(Fold(frozenset(sites), frozenset(map(family_of, sites)), frozenset(its_kinds)))
    return found
