"""Boosted trees: trained by LightGBM, stored as plain arrays, and run by numpy alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gleanery.errors import MissingExtraError
from gleanery.ml.weights import load_arrays, save_arrays

Floats = NDArray[np.floating[Any]]

_ROW_BATCH_SIZE = 256  # keeps the table of (row, tree) positions in the processor's cache


@dataclass(frozen=True)
class Forest:
    """The nodes of all trees, in flat arrays. A node's right child follows its left; a leaf leads to itself."""

    features: tuple[str, ...]
    roots: NDArray[np.intp]
    feature: NDArray[np.intp]
    threshold: Floats
    left: NDArray[np.intp]
    value: Floats
    depth: int

    def scores(self, rows: Floats) -> Floats:
        """Log-odds for each row. Its columns are `features`, in that order, with no NaN."""
        scores = np.zeros(len(rows))
        for start in range(0, len(rows), _ROW_BATCH_SIZE):
            chunk = np.ascontiguousarray(rows[start : start + _ROW_BATCH_SIZE], dtype=np.float32)
            offsets = np.arange(len(chunk))[:, None] * chunk.shape[1]
            at = np.broadcast_to(self.roots, (len(chunk), len(self.roots)))
            for _ in range(self.depth):
                at = self.left.take(at) + (chunk.take(offsets + self.feature.take(at)) > self.threshold.take(at))
            scores[start : start + _ROW_BATCH_SIZE] = self.value.take(at).sum(axis=1)
        return scores

    def probabilities(self, rows: Floats) -> Floats:
        return np.asarray(1 / (1 + np.exp(-self.scores(rows))))

    def save(self, path: Path) -> None:
        save_arrays(
            path,
            features=np.array(self.features),
            roots=self.roots.astype(np.int32),
            feature=self.feature.astype(np.int16),
            threshold=self.threshold,
            left=self.left.astype(np.int32),
            value=self.value,
            depth=self.depth,
        )

    @classmethod
    def load(cls, path: Path) -> Forest:
        def build(arrays: Mapping[str, Any]) -> Forest:
            roots, feature, left = (arrays[name].astype(np.intp) for name in ("roots", "feature", "left"))
            names = tuple(arrays["features"].tolist())
            return cls(names, roots, feature, arrays["threshold"], left, arrays["value"], int(arrays["depth"]))

        return load_arrays(path, build)


def train_forest(
    rows: Floats,
    targets: Floats,
    features: Sequence[str],
    *,
    weights: Floats | None = None,
    trees: int = 300,
    directions: Mapping[str, int] | None = None,
    **settings: object,
) -> Forest:
    """Fit targets from 0 to 1. `directions` names features that may only raise (1) or only lower (-1) a score.

    `settings` are LightGBM's parameters.
    """
    try:
        import lightgbm
    except ImportError:
        raise MissingExtraError("Training", "train") from None
    parameters = {
        "objective": "cross_entropy",
        "learning_rate": 0.06,
        "max_depth": 6,
        "num_leaves": 31,
        "use_missing": False,
        "monotone_constraints": [(directions or {}).get(name, 0) for name in features],
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "seed": 1,
        "verbosity": -1,
        **settings,
    }
    data = lightgbm.Dataset(rows.astype(np.float32), targets, weight=weights)
    grown = lightgbm.train(parameters, data, trees).dump_model()["tree_info"]
    return _flatten([tree["tree_structure"] for tree in grown], tuple(features))


def _flatten(trees: list[dict[str, Any]], features: tuple[str, ...]) -> Forest:
    nodes = [(tree, 0) for tree in trees]
    feature, threshold, left, value = [], [], [], []
    for index, (node, depth) in enumerate(nodes):  # grows as children are found
        is_leaf = "leaf_value" in node
        feature.append(0 if is_leaf else node["split_feature"])
        threshold.append(np.inf if is_leaf else node["threshold"])
        left.append(index if is_leaf else len(nodes))
        value.append(node.get("leaf_value", 0))
        if not is_leaf:
            nodes += [(node["left_child"], depth + 1), (node["right_child"], depth + 1)]
    return Forest(
        features,
        np.arange(len(trees), dtype=np.intp),
        np.array(feature, dtype=np.intp),
        np.array(threshold, dtype=np.float32),
        np.array(left, dtype=np.intp),
        np.array(value, dtype=np.float32),
        max(depth for _, depth in nodes),
    )
