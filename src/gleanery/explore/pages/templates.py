"""Groups a site's pages by the template that made them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import sqrt
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from gleanery.page import Page
from gleanery.page.tree import Element

Skeleton = frozenset[int]
"""Hashes of a page's kinds of element, and negative ones of its short labels."""

SAME_TEMPLATE = 0.62

_DIGITS = re.compile(r"\d+")
_LABELS = ":is(th, dt, h2, h3, strong, b):not(a *, :has(a))"
_LONGEST_LABEL = 30
_BOILERPLATE_WEIGHT = 0.15
_SAME_SHAPE_BONUS = 0.12
_MAX_FEATURES = 4000


def skeleton_of(page: Page) -> Skeleton:
    kinds = {
        (parent.tag, element.tag, element.attr("class") or element.attr("id"))
        for element in page.document.select("body, body *:not(svg *, script, style, option)")
        if type(parent := element.parent) is Element
    }
    features = {feature for kind in kinds for feature in _features_of(*kind)}
    labels = {label.text.strip() for label in page.document.select(_LABELS)[:80]}
    return frozenset(features | {-crc32(label.encode()) for label in labels if len(label) <= _LONGEST_LABEL})


@lru_cache(maxsize=50_000)
def _features_of(parent: str, tag: str, names: str | None) -> tuple[int, ...]:
    steps = [f"{parent}>{tag}", *(f"{tag}.{name}" for name in _DIGITS.sub("", names or "").split())]
    return tuple(crc32(step.encode()) for step in steps)


@dataclass(frozen=True)
class Template:
    """The features that most of its pages have, each weighted by how well it tells the site's templates apart."""

    features: dict[int, float]

    @cached_property
    def norm(self) -> float:
        return sqrt(sum(weight**2 for weight in self.features.values())) or 1.0


def likenesses(skeleton: Skeleton, templates: Iterable[Template], weights: dict[int, float]) -> list[float]:
    """The cosine between the page and each template. Features that the sample lacked are content, and don't count."""
    known = {feature: weights[feature] for feature in skeleton if feature in weights}
    norm = sqrt(sum(weight**2 for weight in known.values())) or 1.0
    return [
        sum(known[feature] * template.features[feature] for feature in known.keys() & template.features.keys())
        / (norm * template.norm)
        for template in templates
    ]


def weigh_features(skeletons: Sequence[Skeleton], shapes: Sequence[str]) -> dict[int, float]:
    """What pages of every shape have says little, and so does what only one page has."""
    sizes = Counter(shapes)
    counts = Counter(feature for skeleton in skeletons for feature in skeleton)
    spread: dict[int, float] = dict.fromkeys(counts, 0.0)
    total = sum(sqrt(size) for size in sizes.values())
    for skeleton, shape in zip(skeletons, shapes, strict=True):
        share = 1 / (sqrt(sizes[shape]) * total)
        for feature in skeleton:
            spread[feature] += share
    weights = {}
    for feature, count in counts.most_common(_MAX_FEATURES):
        if feature >= 0 or count >= max(3, len(skeletons) / 20):  # a rare label is some record's title
            is_boilerplate = spread[feature] > 0.9 and feature in skeletons[0]
            weights[feature] = round((_BOILERPLATE_WEIGHT if is_boilerplate else 1.0) * min(1.0, 0.2 * count + 0.1), 2)
    return weights


def template_of(skeletons: Sequence[Skeleton], weights: dict[int, float]) -> Template:
    counts = Counter(feature for skeleton in skeletons for feature in skeleton if feature in weights)
    shares = {feature: count / len(skeletons) for feature, count in counts.items()}
    return Template({feature: round(share * weights[feature], 2) for feature, share in shares.items() if share >= 0.25})


def group_by_template(
    skeletons: Sequence[Skeleton], shapes: Sequence[str], weights: dict[int, float]
) -> list[list[int]]:
    """The indexes of the pages of each template, by average linkage."""
    column = {feature: at for at, feature in enumerate(weights)}
    vectors = np.zeros((len(skeletons), len(weights)), dtype=np.float32)
    for row, skeleton in enumerate(skeletons):
        vectors[row, [column[feature] for feature in skeleton if feature in column]] = 1
    vectors *= np.array(list(weights.values()), dtype=np.float32)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    kinds = np.unique(np.array(shapes), return_inverse=True)[1]
    return _merge(vectors @ vectors.T + _SAME_SHAPE_BONUS * (2 * (kinds[:, None] == kinds) - 1))


def _merge(similarity: NDArray[np.float64]) -> list[list[int]]:
    groups = {at: [at] for at in range(len(similarity))}
    np.fill_diagonal(similarity, -np.inf)
    while len(groups) > 1:
        kept, gone = divmod(int(similarity.argmax()), len(similarity))
        if similarity[kept, gone] < SAME_TEMPLATE:
            break
        share = len(groups[kept]) / (len(groups[kept]) + len(groups[gone]))
        similarity[kept] = similarity[:, kept] = share * similarity[kept] + (1 - share) * similarity[gone]
        similarity[gone] = similarity[:, gone] = -np.inf
        groups[kept] += groups.pop(gone)
    return [sorted(group) for group in groups.values()]
