"""What each layer adds to the learner, and how well its confidence predicts being right."""

from itertools import pairwise

import numpy as np

from gleanery.learn.features.matrix import FEATURES, LAYER_FEATURES
from gleanery.learn.rank.network import Ranker
from gleanery.learn.training.dataset import AS_IS
from gleanery.learn.training.label_model import Labelled

_RIGHT = 0.7
_BANDS = (0.2, 0.4, 0.6, 0.8, 0.9, 1.0)
_LAYERS = [FEATURES.index(name) for name in LAYER_FEATURES]


def print_study(held_out: list[tuple[Ranker, Labelled]]) -> None:
    """Each pair is a field of a site with the ranker that did not train on that site."""
    cases = [
        (ranker.confidences(case.rows), case.rows[:, _LAYERS], case.shown)
        for ranker, item in held_out
        if (case := item.case).view == AS_IS and not np.isnan(case.shown).all()
    ]
    findable = [
        (confidences, layers, np.nan_to_num(shown) >= _RIGHT)
        for confidences, layers, shown in cases
        if np.nanmax(shown) >= _RIGHT
    ]
    print(f"Best column right, of {len(findable)} fields for which the layers left a right one:")
    print(f"  ranker {np.mean([right[confidences.argmax()] for confidences, _, right in findable]):.3f}")
    print(f"  sum of the layers {np.mean([right[layers.sum(axis=1).argmax()] for _, layers, right in findable]):.3f}")
    for at, name in enumerate(LAYER_FEATURES):
        share = np.mean([right[(layers.sum(axis=1) - layers[:, at]).argmax()] for _, layers, right in findable])
        print(f"    without the {name} {share:.3f}")

    best = np.array([(confidences.max(), shown[confidences.argmax()]) for confidences, _, shown in cases])
    best = best[~np.isnan(best[:, 1])]
    print("Confidence of the best column, fields, and its mean agreement with the labels:")
    for low, high in pairwise(_BANDS):
        band = best[(best[:, 0] >= low) & (best[:, 0] < high)]
        print(f"  {low}-{high}  {len(band):4}  {band[:, 1].mean():.2f}")
