"""A column as a possible place of one field."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gleanery.learn.columns import CellSource, Column
from gleanery.learn.features.matrix import FEATURES, Found
from gleanery.learn.normalise import comparable

_PLACE_OF = {name: at for at, name in enumerate(FEATURES)}


@dataclass(frozen=True, eq=False)
class Candidate:
    column: Column
    found: Found
    confidence: float
    features: np.ndarray[Any, Any]
    grade: float = 0
    """How well it agrees with the examples, or 0 if it does not."""

    def __getitem__(self, feature: str) -> float:
        """Rounded, since 0.7 in single precision is less than 0.7."""
        return round(float(self.features[_PLACE_OF[feature]]), 5)

    @property
    def is_shown(self) -> bool:
        return self.grade > 0

    @property
    def is_apart(self) -> bool:
        """It is in another record's card or in site furniture."""
        return self["is_apart"] > 0

    @property
    def is_seen(self) -> bool:
        """A reader sees it, as a part of the record."""
        return self["source"] <= CellSource.PART and not (self["in_head"] or self["in_hidden"] or self.is_apart)

    @property
    def is_embedded(self) -> bool:
        return self["source"] >= CellSource.META

    @property
    def is_labelled(self) -> bool:
        """It has the field's own label, and the markup leaves no doubt that it is one."""
        return self["label"] >= 0.8 and self["label_strength"] > 0.7 and not (self.is_apart or self["label_rival"])

    def agreement(self, other: "Candidate", if_apart: float = 0) -> float:
        """Return the share of their common pages on which the two give the same values."""
        shared = self.found.keys() & other.found.keys()
        same = sum([*map(comparable, self.found[at])] == [*map(comparable, other.found[at])] for at in shared)
        return same / len(shared) if shared else if_apart
