"""Labelling functions: each looks at a column that is offered for a field, and says yes, no, or nothing."""

import runpy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gleanery.errors import InputError
from gleanery.learn.columns import CellSource
from gleanery.schema import Field


@dataclass(frozen=True)
class Offer:
    """A column of one site, offered as the place of a field."""

    site: str
    field: Field
    label: str
    """The words beside the value, or an empty string."""
    texts: tuple[str, ...]
    """Its first text on each page that has one."""
    values: tuple[Any, ...]
    """The same, read as the field's type."""
    features: Mapping[str, float]


LabellingFunction = Callable[[Offer], bool | None]


def embedded_data(offer: Offer) -> bool | None:
    """The JSON-LD has a key named like the field: a column is right if it says the same."""
    if offer.features["length"] > 6 and not offer.field.many and offer.features["names_the_record"] < 1:
        # Of a long text, the JSON-LD often has only a summary.
        return True if offer.features["declared"] >= 0.7 and offer.features["agreeing_seen"] else None
    if offer.features["declared"] >= 0.7:
        return True
    return False if offer.features["contradicted"] >= 0.7 else None


def own_label(offer: Offer) -> bool | None:
    """Its label is one of the field's, and it holds the value and little else."""
    has = offer.features
    is_plain = has["value_share"] > 0.4 and not has["cards"] and not has["in_aside"] and not has["in_furniture_tag"]
    is_whole = has["share_of_whole"] == 1 or has["source"] != CellSource.PART or offer.field.many
    is_complete = has["items"] > 0 if offer.field.many else has["longest_share"] > 0.5
    return (
        True if has["label"] >= 0.8 and has["label_strength"] >= 0.7 and is_plain and is_whole and is_complete else None
    )


def other_label(offer: Offer) -> bool | None:
    """Its label belongs to another field or to nothing like this one, while some column has the field's own."""
    has = offer.features
    if max(has["label_rival"], has["label_unlike"]) >= 0.6:
        return False
    is_unnamed = has["best_naming"] >= 0.85 and has["agreeing_naming"] < 0.3
    return False if is_unnamed and not _needs_no_label(has) else None


def _needs_no_label(has: Mapping[str, float]) -> bool:
    is_prose = has["describes_the_record"] and has["source"] == CellSource.NODE and has["prose_purity"] > 0.5
    return bool(has["names_the_record"] or has["usual_place"] or is_prose)


def pattern(offer: Offer) -> bool | None:
    """It is wholly what the field's pattern or examples describe."""
    has = offer.features
    fits = (offer.field.pattern and has["value_share"] > 0.8) or has["example"] == 1
    return True if fits and has["coverage"] > 0.5 and not has["constant"] and not has["cards"] else None


def headline(offer: Offer) -> bool | None:
    """A record's name is the main heading, which the page's title repeats."""
    has = offer.features
    if has["names_the_record"] < 1:
        return None
    echo = max(has["in_title"], has["in_shared_title"])
    if has["agreeing_headline"] == 1 and echo > 0.4:
        return True
    return False if not echo and not has["agreeing_headline"] and has["label"] < 0.5 else None


def elsewhere(offer: Offer) -> bool | None:
    """It is site furniture, another record's, struck out, or the same on every page."""
    has = offer.features
    is_apart = (
        has["in_furniture_tag"] or has["in_aside"] or has["in_struck"] or has["constant"] >= 2 or has["is_its_label"]
    )
    return False if is_apart and has["agreeing_naming"] < 0.5 else None


def unnamed(offer: Offer) -> bool | None:
    """Nothing on the page ties it to the field."""
    has = offer.features
    ties = ("agreeing_naming", "outer_name", "outer_label", "text_word", "example", "near_label")
    return False if max(has[name] for name in ties) < 0.3 and has["proven"] < 1 and not _needs_no_label(has) else None


def other_sites(offer: Offer) -> bool | None:
    """Its values are those that other sites were found to have for the field."""
    return True if offer.features["known"] >= 0.5 and not offer.features["constant"] else None


BUILT_IN: dict[str, LabellingFunction] = {
    function.__name__: function
    for function in (embedded_data, own_label, other_label, pattern, headline, elsewhere, unnamed, other_sites)
}


def load_functions(path: Path) -> dict[str, LabellingFunction]:
    """Runs a user's Python file, and takes its functions whose names start with `label_`."""
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    try:
        defined = runpy.run_path(str(path))
    except Exception as error:
        raise InputError(f"{path}: could not be run: {type(error).__name__}: {error}") from error
    functions = {name: value for name, value in defined.items() if name.startswith("label_") and callable(value)}
    if not functions:
        raise InputError(f"{path}: defines no labelling function. Name each `label_...`; it takes an offer.")
    return functions
