"""The cross-site page classifier: what kind of page this is, and whether it is about a schema's records."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from math import log
from pathlib import Path

import numpy as np

from gleanery.explore.pages.features import PageFeatures
from gleanery.explore.words import kinds_named
from gleanery.ml.boosted_trees import Floats
from gleanery.ml.weights import load_arrays, model_file, save_arrays, sigmoid

SHIPPED = Path(__file__).with_name("pages.npz")
LIST = "list"
"""The kind of a page that lists records."""

_FIT_BESIDE_KIND = 0.3  # how far the schema's fit counts where the model knows the kind


@dataclass(frozen=True)
class PageModel:
    """Linear throughout. The last weight of `mixing` and of `fitting` is the bias."""

    kinds: Sequence[str]
    terms: Floats
    """For each bucket of hashed words, and then for any page, a vote for each kind."""
    mixing: Floats
    """From the votes and the page's measures to the log-odds of each kind."""
    fitting: Floats
    """From the signs of a schema's fit to the log-odds that a page is about such a record."""

    def kinds_of(self, features: PageFeatures) -> dict[str, float]:
        votes = features.amounts @ self.terms[features.buckets].astype(np.float32) + self.terms[-1]
        scores = np.array([*votes, *features.measures.values(), 1]) @ self.mixing
        odds = np.exp(scores - scores.max())
        return dict(zip(self.kinds, (odds / odds.sum()).tolist(), strict=True))

    def kind_for(self, schema_name: str) -> str | None:
        return next((kind for kind in (schema_name, *kinds_named(schema_name)) if kind in self.kinds), None)

    def probability(self, schema_name: str, kinds: Mapping[str, float], signs: Sequence[float]) -> float:
        """That the page is one record's own. For a kind that the model never met, the fit decides."""
        by_fit = sigmoid(float(np.array([*signs, 1]) @ self.fitting)) * (1 - kinds.get(LIST, 0.0))
        if (kind := self.kind_for(schema_name)) is None:
            return by_fit
        if kind != schema_name:  # a schema of "houses" may or may not mean those for sale
            return sigmoid((_logit(kinds[kind]) + _logit(by_fit)) / 2)
        return sigmoid(_logit(kinds[kind]) + _FIT_BESIDE_KIND * _logit(by_fit))

    def save(self, path: Path) -> None:
        save_arrays(path, **{part.name: getattr(self, part.name) for part in fields(self)})


def model_for(schema_name: str, model: Path | None) -> PageModel:
    """The user's own model if it knows the schema's kind, or else the one that we ship."""
    own = _load(model_file(model, SHIPPED))
    return own if own.kind_for(schema_name) else _load(SHIPPED)


@lru_cache(maxsize=4)
def _load(path: Path) -> PageModel:
    return load_arrays(
        path, lambda saved: PageModel(saved["kinds"].tolist(), saved["terms"], saved["mixing"], saved["fitting"])
    )


def _logit(probability: float) -> float:
    bounded = max(1e-3, min(1 - 1e-3, probability))
    return log(bounded / (1 - bounded))
