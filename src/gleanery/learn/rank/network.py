"""Scores a field's columns: how likely each is to give the right value where it gives one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from gleanery.errors import InputError
from gleanery.heap import learning_cache
from gleanery.learn.features.matrix import FEATURES
from gleanery.ml.weights import load_arrays, model_file, save_arrays

FILE_NAME = "ranker.npz"
SHIPPED = Path(__file__).with_name(FILE_NAME)

_FARTHEST = 6  # in standard deviations: a page unlike all that were trained on must not get an extreme score


@dataclass(frozen=True)
class Ranker:
    """A network with one hidden layer of rectified units."""

    features: tuple[str, ...]
    mean: np.ndarray
    scale: np.ndarray
    inward: np.ndarray
    """A row for each feature and a last row of biases; a column for each unit."""
    outward: np.ndarray
    direct: np.ndarray
    """From each feature, and last the bias, straight to the score."""
    columns: tuple[str, ...] = FEATURES
    """The features in the rows that it is given."""

    def inputs(self, rows: np.ndarray) -> np.ndarray:
        """The rows, standardised, with a 1 at the end of each."""
        standard = np.clip((rows[:, self._used] - self.mean) / self.scale, -_FARTHEST, _FARTHEST)
        return np.hstack([standard, np.ones((len(rows), 1))], dtype=np.float32)

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        """Log-odds."""
        return np.asarray(np.maximum(inputs @ self.inward, 0) @ self.outward + inputs @ self.direct)

    def confidences(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray((1 + np.tanh(self.scores(self.inputs(rows)) / 2)) / 2)

    def reasons(self, row: np.ndarray) -> dict[str, float]:
        """How far each feature moves the score from that of an average column."""
        (inputs,) = self.inputs(row[None])
        slopes = self.inward @ (self.outward * (inputs @ self.inward > 0)) + self.direct
        return dict(zip(self.features, (slopes * inputs).tolist(), strict=False))

    def save(self, path: Path) -> None:
        weights = {name: getattr(self, name) for name in ("mean", "scale", "inward", "outward", "direct")}
        save_arrays(path, features=np.array(self.features), **weights)

    @cached_property
    def _used(self) -> list[int]:
        """By name, so that a model stays good when later releases add features."""
        return [self.columns.index(name) for name in self.features]


def load_ranker(model: Path | None = None, shipped: Path = SHIPPED, columns: tuple[str, ...] = FEATURES) -> Ranker:
    path = model_file(model, shipped)
    return _load(path, path.stat().st_mtime_ns, columns)


def shipped_ranker() -> Ranker:
    return load_ranker(SHIPPED.parent)


@learning_cache(8)
def _load(path: Path, _changed: int, columns: tuple[str, ...]) -> Ranker:
    def build(arrays: Mapping[str, Any]) -> Ranker:
        weights = {name: arrays[name] for name in ("mean", "scale", "inward", "outward", "direct")}
        return Ranker(tuple(arrays["features"].tolist()), **weights, columns=columns)

    ranker = load_arrays(path, build)
    if not set(ranker.features) <= set(columns):
        raise InputError(f"{path}: a newer Gleanery trained this ranker. Upgrade, or train it again.")
    return ranker
