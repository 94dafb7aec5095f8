"""The six layers that narrow a field's columns.

Each adds to a running score and drops the columns that fall too far behind the field's best, so the threshold is the
field's own. Only the first refuses outright: the others can be outvoted, as on a site of one city the city is constant.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from gleanery.learn.features.of_field import FieldFeatures

_MAX_KEPT = 60
_MAX_ALIKE = 4
_SHOWN_BONUS = 100


def _has_type(e: FieldFeatures) -> np.ndarray:
    lists = e.field.many * (
        0.6 * np.minimum(e["items"], 2) - e["has_items"] - 1.5 * np.minimum(e["lines"], 1) * (e["items"] == 0)
    )
    lists -= 2 * e["item_gap"] + 2 * e["odd_items"] + 3 * np.minimum(e["heading_items"], 0.5)
    lists -= e.field.many * (2 * e["rest_of_items"] + 2 * e["hidden_items"])
    wordy = np.maximum(e["length"] - (9 if e.field.type == "text" else 5), 0) * 0.3
    if e.describes_the_record and not e.sample.outlines[0].is_record:  # short texts must not crowd out the long ones
        is_its_own = np.maximum(e["usual_place"], e["label"] * (e["label_strength"] > 0.69))
        wordy = np.clip(np.abs(e["length"] - 9.5) - 2.5, 0, 3) * 0.7 * (1 - is_its_own)
    return np.where(
        e["fit"] > 0,
        3 * e["fit"]
        + 1.5 * e["example"]
        + 2 * e["sort_fit"]
        + lists
        - wordy
        - 1.5 * (e["ends_with_colon"] + e["bracketed"] + e["cut_short"]),
        -np.inf,
    )


def _is_not_common(e: FieldFeatures) -> np.ndarray:
    furniture = np.maximum(e["in_furniture_tag"], 0.6 * e["in_furniture"])
    furniture = furniture * (1 - e["usual_place"])
    return np.asarray(-0.8 * np.minimum(e["constant"], 2.5) - furniture - 0.5 * e["in_control"])


def _is_not_repeated(e: FieldFeatures) -> np.ndarray:
    cards = np.minimum(e["cards"], 2) * (0.2 if e.field.many else 0.7)
    # A label that stands on the page again and again is that of a table of other records.
    cards += np.clip(np.log2(1 + e["label_repeats"]) - 3, 0, 2) * (not e.field.many) * (e["label_strength"] >= 0.7)
    return np.asarray(-cards - e["in_aside"] - 2 * e["in_struck"] - 0.7 * e["in_former"])


def _is_near_label(e: FieldFeatures) -> np.ndarray:
    labelled = np.maximum(e["label"] * (2.5 + 1.5 * e["label_strength"]), 3.5 * e["list_label"])
    signs = np.sort(
        [
            labelled,
            3 * e["own_name"],
            1.8 * e["outer_name"],
            2 * e["outer_label"],
            1.5 * e["near_label"],
            (1.5 + (e["digits"] > 0)) * e["text_word"],
            np.maximum(e["link_word"], 2.5 * e["link_target"]),
            2.5 * e["usual_place"],
        ],
        axis=0,
    )
    against = np.maximum.reduce(
        [e["label_unlike"], e["label_rival"], 0.7 * e["own_name_unlike"], 0.7 * e["own_name_rival"]]
    )
    echo = np.maximum(e["in_title"], e["in_shared_title"])
    headline = e.names_the_record * (2 * echo + 1.5 * e["in_headline"] + 1.5 * e["heading"])
    return np.asarray(
        signs[-1]
        + 0.4 * signs[-2]
        - 2.5 * against
        + headline
        + 0.7 * (echo > 0)
        + 0.3 * e["in_summary"]
        + 1.2 * e["in_url"] * (e["digits"] > 0.2)
    )


def _is_popular(e: FieldFeatures) -> np.ndarray:
    return np.asarray(
        2.5 * e["coverage"] ** 0.7 - 1.2 * e["twins_left"] - 0.3 * (e["source"] == 2) - 0.3 * e["in_hidden"]
    )


def _comes_first(e: FieldFeatures) -> np.ndarray:
    distance = np.where(e["position"] < 0, 5, e["headline_distance"])
    return np.asarray(-0.18 * distance)


class Layer(NamedTuple):
    name: str
    score: Callable[[FieldFeatures], np.ndarray]
    margin: float
    """How far behind the best a column may be after this layer."""


LAYERS = (
    Layer("type", _has_type, 12),
    Layer("not common", _is_not_common, 10),
    Layer("not repeated", _is_not_repeated, 10),
    Layer("near the label", _is_near_label, 9),
    Layer("popular", _is_popular, 9),
    Layer("first", _comes_first, 9),
)


class Narrowing(NamedTuple):
    kept: np.ndarray
    """The numbers of the columns that are left, best first."""
    scores: np.ndarray
    """A row for each layer, with its score for each kept column."""
    left_after: dict[str, int]


def narrow(evidence: FieldFeatures, shown: np.ndarray | None = None) -> Narrowing:
    """`shown` marks columns that agree with an example; they stay whatever the later layers say."""
    scores = np.array([layer.score(evidence) for layer in LAYERS])
    total, left_after = np.zeros(scores.shape[1]), {}
    is_shown = np.zeros(len(total), dtype=bool) if shown is None else shown
    for layer, score in zip(LAYERS, scores, strict=True):
        total += score
        total[(total < total.max(initial=-np.inf) - layer.margin) & ~is_shown] = -np.inf
        left_after[layer.name] = int(np.isfinite(total).sum())
    order = np.argsort(-(total + _SHOWN_BONUS * is_shown), kind="stable")
    kept = np.array(list(islice(_varied(order[: left_after[LAYERS[-1].name]], evidence), _MAX_KEPT)), dtype=np.intp)
    return Narrowing(kept, scores[:, kept], left_after)


def _varied(order: np.ndarray, evidence: FieldFeatures) -> Iterator[int]:
    """One place has many ways to it, and they must not crowd out the other places."""
    alike: Counter[object] = Counter()
    for index in order.tolist():
        column = evidence.sample.columns[index]
        cells = next(iter(column.cells.values()))
        alike[key := (cells[0].box, cells[0].text, len(cells), evidence["variety"][index] > 0)] += 1
        box, label = cells[0].box, cells[0].label
        # Nor must the rows of a table of other records.
        row = (
            (box.shape, label.text, cells[0].source) if box and label.strength >= 0.9 and not column.is_list else index
        )
        alike[row] += 1
        if alike[key] <= _MAX_ALIKE and alike[row] <= 2 * _MAX_ALIKE:
            yield index
