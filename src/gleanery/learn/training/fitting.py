"""Fits a ranker to labelled cases, and tests it on sites that it did not train on."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from gleanery.boosting import train_forest
from gleanery.learn.features import FEATURES, LAYER_FEATURES
from gleanery.learn.ranker import Ranker
from gleanery.learn.training.supervision import Labelled
from gleanery.learn.traits import LIKENESSES

# With a few hundred sites to learn from, the direction of plain evidence is told, not learned.
_FOR = (
    *LAYER_FEATURES, *LIKENESSES, "example", "example_words", "in_title", "in_shared_title", "in_headline", "proven",
    "read_share", "value_share", "layers", "naming", "agreeing_layers", "agreeing_naming", "agreeing_json_ld",
    "agreeing_meta", "agreeing_script", "agreeing_headline", "vote", "distinct_items", "same_label", "agreeing_url", "agreeing",
)  # fmt: skip
_AGAINST = (
    *(name + side for name in LIKENESSES for side in ("_unlike", "_rival")), "constant", "cards", "in_aside", "in_struck",
    "in_former", "in_furniture", "in_furniture_tag", "label_former", "ends_with_colon", "shortened", "is_its_label",
    "magnitude_gap", "shape_gap", "worst_shape_gap", "other_type", "behind_best", "rank", "naming_behind", "best_naming",
    "agreeing_against", "vote_behind", "nearer_rank", "is_zero", "label_repeats", "twins_left", "odd_items", "heading_items", "earlier_of_type", "value_start", "has_items",
)  # fmt: skip
_DIRECTIONS = dict.fromkeys(_FOR, 1) | dict.fromkeys(_AGAINST, -1)
_SETTINGS = {
    "learning_rate": 0.1,
    "extra_trees": True,
    "feature_fraction": 0.3,
    "min_data_in_leaf": 30,
    "lambda_l2": 5,
    "max_bin": 63,
}
_TREES, _CORRECTING_TREES = 300, 80


def fit(labelled: Sequence[Labelled], base: Ranker | None = None, *, without: Collection[str] = ()) -> Ranker:
    """With `base`, new trees correct that ranker. `without` names features to do without."""
    names = base.forest.features if base else [name for name in FEATURES if name not in without]
    # A kind of record with many sites must not drown the others.
    sites = Counter(kind for kind, _ in {(item.case.kind, item.case.site) for item in labelled})
    weights = np.concatenate([item.weights * item.case.weight / sites[item.case.kind] ** 0.5 for item in labelled])
    rows = np.concatenate([item.case.rows for item in labelled])[:, [FEATURES.index(name) for name in names]]
    targets, used = np.concatenate([item.targets for item in labelled]), weights > 0
    forest = train_forest(
        rows[used],
        targets[used],
        names,
        weights=weights[used] / weights[used].mean(),
        trees=_CORRECTING_TREES if base else _TREES,
        directions=_DIRECTIONS,
        base=base.forest if base else None,
        **_SETTINGS,  # type: ignore[arg-type]
    )
    return Ranker(forest)


def folds_of(families: Collection[str], count: int) -> list[list[str]]:
    ordered = sorted(set(families))
    return [ordered[start::count] for start in range(min(count, len(ordered)))]
