"""Scores a field's columns: how likely each is to give the right value where it gives one."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from gleanery.boosting import Forest, model_file
from gleanery.errors import InputError
from gleanery.learn.features import FEATURES

FILE_NAME = "ranker.npz"
SHIPPED = Path(__file__).with_name(FILE_NAME)


@dataclass(frozen=True)
class Ranker:
    forest: Forest

    def confidences(self, rows: np.ndarray) -> np.ndarray:
        return self.forest.probabilities(rows[:, self._used])

    def reasons(self, row: np.ndarray) -> dict[str, float]:
        """How far each feature moved the score."""
        return self.forest.contributions(row[self._used])

    @property
    def _used(self) -> list[int]:
        """By name, so that a model stays good when later releases add features."""
        return [FEATURES.index(name) for name in self.forest.features]


def load_ranker(model: Path | None = None) -> Ranker:
    path = model_file(model, SHIPPED)
    return _load(path, path.stat().st_mtime_ns)


def shipped_ranker() -> Ranker:
    return load_ranker(SHIPPED.parent)


@lru_cache(maxsize=8)
def _load(path: Path, _changed: int) -> Ranker:
    forest = Forest.load(path)
    if not set(forest.features) <= set(FEATURES):
        raise InputError(f"{path}: this is not a ranker, or a newer Gleanery trained it. Train it again, or upgrade.")
    return Ranker(forest)
