"""How often a right column is on offer and is ranked first, and how well confidence predicts being right."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import mean

import numpy as np

from benchmarks.labelled_sites import SUITES, folder_of
from benchmarks.learner_scores import FieldScore
from gleanery.learn.rank.assign import MIN_CONFIDENCE
from gleanery.learn.rank.network import Ranker
from gleanery.learn.training.dataset import AS_IS, LACKING, UNSUITED
from gleanery.learn.training.label_model import Labelled

_RIGHT = 0.7
_BANDS = (0, 0.5, 0.7, 0.9, 1.01)


def print_study(labelled: Sequence[Labelled], rankers: Mapping[frozenset[str], Ranker]) -> None:
    """Each ranker is given with the sites that it did not train on."""
    ranker_of = {site: ranker for sites, ranker in rankers.items() for site in sites}
    cases = [item.case for item in labelled if item.case.site in ranker_of]
    print("Fields that a site has; those with a right column among the candidates; those with a right column first:")
    for suite in SUITES:
        sites = {case.name for case in folder_of(suite).iterdir()}
        own = [case for case in cases if case.site in sites and case.view == AS_IS and case.is_stated]
        offered = mean(bool((case.shown >= _RIGHT).any()) for case in own)
        first = mean(bool(case.shown[ranker_of[case.site].confidences(case.rows).argmax()] >= _RIGHT) for case in own)
        print(f"  {suite:10}{len(own):5}  {offered:.3f}  {first:.3f}")
    for view, title in ((LACKING, "that a site lacks"), (UNSUITED, "of another kind of record")):
        best = np.array([ranker_of[case.site].confidences(case.rows).max() for case in cases if case.view == view])
        filled = np.mean(best >= MIN_CONFIDENCE)
        print(f"Of {len(best)} fields {title}, {filled:.3f} get a column; their mean confidence is {best.mean():.2f}.")


def print_calibration(scores: Sequence[FieldScore]) -> None:
    print("On kinds not trained on: confidence, fields, mean confidence, and the share of right values:")
    for low, high in pairwise(_BANDS):
        if band := [score for score in scores if score.precision is not None and low <= score.confidence < high]:
            confidence, right = mean(score.confidence for score in band), mean(score.precision for score in band)
            print(f"  {low:.1f}-{high:.1f}  {len(band):4}  {confidence:.2f}  {right:.2f}")
