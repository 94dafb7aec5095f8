"""Scores the columns within one kind of repeated block.

A block has a handful of columns and no title, headline or embedded data, which the trained ranker leans on. So here
the same features have fixed weights.
"""

import numpy as np

from gleanery.learn.features.matrix import FEATURES


class BlockScorer:
    def confidences(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(1 / (1 + np.exp(-sum(_terms(dict(zip(FEATURES, rows.T, strict=True))).values()))))

    def reasons(self, row: np.ndarray) -> dict[str, float]:
        return {name: float(term) for name, term in _terms(dict(zip(FEATURES, row, strict=True))).items()}


def _terms(has: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    is_text, is_name = has["is_text"] * (1 - has["has_pattern"]), has["names_the_record"]
    is_labelled = has["label"] * (has["label_strength"] >= 0.4)
    naming = np.maximum.reduce(
        [is_labelled, has["own_name"], 0.5 * has["outer_name"], 0.7 * has["link_word"], has["example"]]
    )
    # A word that a few of the blocks happen to have is no label of a field that they all have.
    naming = naming * np.where(is_text * (naming < 0.9), np.minimum(1, 0.4 + 2 * has["yield"]), 1)
    is_prose = has["describes_the_record"] * (has["position"] > 0)
    is_whole = np.maximum(is_prose * has["is_paragraph"], is_name * has["is_term"] > 0)
    against = np.maximum.reduce(
        [has["label_rival"], has["own_name_rival"], has["label_unlike"], has["own_name_unlike"]]
    )
    stress = np.maximum.reduce([has["heading"] > 0, 0.8 * has["in_link"], 0.3 * has["in_bold"]])
    is_wordless = (has["length"] < 1) + (has["digits"] > 0.6) * is_name
    is_several = (
        0.5 * np.maximum(has["leaves"] - 1, 0)
        + 2 * (has["leaves"] > 1) * (has["rest_of_parent"] == 0)
        + 1.2 * has["lines"] * (has["length"] < 7) * (1 - has["is_many"])
    )
    return {
        "naming": 5 * naming - 4.2,
        "label_rival": -3 * against,
        "proven": (1 - is_text) * (5 * has["proven"] - 2 + has["value_share"]),
        "names_the_record": is_name * (2 + 1.2 * stress - 1.5 * has["position"] + 2.5 * has["is_term"]),
        "describes_the_record": is_prose * (0.5 * np.clip(has["length"] - 2, 0, 5) + 0.1 * has["length"] + is_whole),
        "yield": 2.2 * has["yield"] ** 0.5,
        "variety": 0.8 * np.minimum(5 * has["value_variety"], 1) - (has["constant"] > 1) * (2.5 - 2 * naming),
        "other_type": -3 * has["other_type"] * is_text - 2 * is_wordless * is_text,
        "leaves": -(1 - is_whole) * is_several,
        "own_label": -1.5 * np.maximum.reduce([has["own_label"], has["ends_with_colon"], has["is_its_label"]]),
        "in_struck": -3 * np.maximum(has["in_struck"], 0.6 * has["in_former"])
        - 0.5 * has["in_hidden"]
        - has["in_control"],
        "shortened": -2 * has["shortened"],
        "share_of_whole": -0.6 * (has["share_of_whole"] < 1) * (1 - is_labelled),
        "items": has["is_many"] * np.minimum(has["items"], 1),
    }
