"""Features that join several others. A small network would need far more sites to find these by itself."""

import re
from collections.abc import Sequence

import numpy as np

from gleanery.learn.columns import CellSource, Column
from gleanery.learn.features.of_field import FieldFeatures
from gleanery.learn.features.sample import UNTYPED
from gleanery.learn.features.usual_places import concepts_of
from gleanery.learn.vocabulary import EXACT

SIGNS = (
    "strays", "has_rebate", "declared_gap", "is_apart", "plainly_labelled", "another_labelled", "agreeing_labelled",
    "is_unseen", "is_untied", "is_loose_prose", "has_choices", "only_offers_choice", "is_date", "is_money", "is_link",
    "name_echo", "name_heading", "name_in_headline", "constant_unnamed", "unlabelled_sort", "is_single_page",
    "site_for_name", "site_for_sort", "name_labelled", "in_running_text", "in_part", "in_metadata", "in_own_address",
    "number_fraction", "number_size", "count_unnamed", "count_unseen", "second_amount_loose", "labelled_of_sort",
    "is_joined",
    "name_of_kind", "name_of_kind_elsewhere", "name_by_weak_label", "prose_for_engines",
    "exact_label", "exact_label_elsewhere", "usual_place_free", "usual_place_elsewhere", "summary_length",
    "name_under_code", "code_in_headline", "labelled_but_cut", "first_of_repeated", "unseen_where_seen",
    "name_is_due", "labelled_constant", "labelled_of_type", "labelled_in_furniture", "less_proven", "around_headline",
    "text_for_machines", "only_apart", "vote_apart", "labelled_as_told", "count_by_chance",
    "labelled_on_other_pages", "list_named", "list_unnamed", "named_and_varied", "own_link_target",
    "other_link_targets", "former_in_place", "first_in_menu", "exact_and_varied", "named_in_data", "label_everywhere",
)  # fmt: skip

_NEAR_HEADLINE = 5  # the logarithm of a number of texts
_REBATE = re.compile(r"[-−–] ?\d\d? ?%")
_TIES = (
    "agreeing_naming", "near_label", "outer_label", "list_label", "example", "names_the_record", "sort_fit",
    "usual_place",
)  # fmt: skip


def signs_of(
    has: dict[str, np.ndarray],
    evidence: FieldFeatures,
    columns: Sequence[Column],
    same: np.ndarray,
    differs: np.ndarray,
) -> dict[str, np.ndarray]:
    """The features in SIGNS. `has` holds all the others; `same` and `differs` say how each column meets each."""
    field, sample, every = evidence.field, evidence.sample, np.ones(len(columns))
    # A sidebar or a footer holds the record's own fact if the label stands once, and the value differs between pages.
    is_own_fact = (has["label_strength"] > 0.69) & (has["label_repeats"] <= 1) & (has["same_label"] > 0.9)
    is_own_fact &= (has["variety"] > 0.3) & (has["sample_size"] > 1.5) & (has["coverage"] > 0.4)
    is_apart = has["cards"] + has["in_aside"] + has["in_furniture_tag"] * ~is_own_fact > 0
    is_site_wide = (has["cards"] == 0) & ~is_own_fact
    is_clear = (has["label_strength"] > 0.69) & ~is_apart & (has["is_its_label"] == 0) & (has["label_rival"] == 0)
    labelled = has["label"] * is_clear * np.where(has["label_strength"] > 0.71, 1, 0.7)
    is_lead = has["describes_the_record"] * has["is_paragraph"] * (has["length"] > 6) > 0
    is_tied = (np.maximum.reduce([has[name] for name in _TIES]) > 0.25) | (has["proven"] > 0.5) | is_lead
    is_named = np.maximum.reduce([has["agreeing_naming"], has["outer_name"], has["outer_label"]]) >= 0.5
    # A menu says "rent" on the pages of sales too, and so may a script's setting or an advertisement.
    is_offer = (has["in_link"] + has["in_control"] + has["in_furniture"] > 0) | (has["source"] > CellSource.PART)
    # A former price or another seller's equals the price on most pages, so the few where it differs must decide.
    declared = (has["agreeing_json_ld"] * has["agreeing_seen"]).max()
    is_stated = np.maximum(has["agreeing_seen"], has["source"] == CellSource.JSON_LD)
    is_name = has["names_the_record"]
    # A post about a record has a headline of its own, and the record's is under a class such as `KIND-name`.
    of_kind = is_name * (has["named_for_kind"] == 1) * (has["own_name"] >= 0.6) * (has["heading"] > 0) * ~is_apart
    is_echoed = has["heading"] + has["in_title"] + has["in_headline"] > 0
    exact = (has["label"] >= EXACT) * (has["label_strength"] > 0.69) * ~is_apart * (has["rest_of_line"] == 0)
    is_seen_prose = (has["source"] == CellSource.NODE) * ~is_apart * (has["constant"] == 0) * (has["length"] > 7)
    concepts = concepts_of(field, sample.record_name)
    has_code = sum(around.has_wordless_headline for around in sample.surroundings) / len(sample.surroundings)
    is_code = bool(concepts & {"identifier", "sku"}) * has["sort_fit"]
    is_due = ((is_name == 1) & (has["heading"] > 0)) | (has["usual_place"] == 1)
    is_seen = (has["source"] <= CellSource.PART) & (has["in_head"] + has["in_hidden"] == 0) & ~is_apart
    only_apart = ((same * is_apart).max(axis=1) > 0.5) & ((same * is_seen).max(axis=1) < 0.5)
    # A label with one value on all pages is often a tab, and one on other pages is no rival on these.
    rivalry = (same < 0.3) * np.minimum(2 * differs, 1) * np.where(has["constant"] > 1, 0.3, 1)
    is_typed, is_number = field.type not in UNTYPED, field.type in ("integer", "number")
    # A menu or a cloud of tags links to the same places from every page.
    target = has["link_target"] * ~is_apart * (has["constant"] < 1)
    list_naming = np.maximum.reduce([has["list_label"], labelled, has["own_name"], has["outer_name"], target])
    list_naming = list_naming * ~is_apart
    return {
        # A record has a name. If that varies from page to page, only its edges are in doubt.
        "name_is_due": is_due * (has["sample_size"] > 1.5) * (has["value_variety"] > 0.3) * (has["yield"] > 0.9),
        "labelled_constant": labelled * np.minimum(has["constant"], 2) * (has["length"] < 5.5),
        "labelled_of_type": is_typed * (np.maximum(labelled, has["own_name"] * ~is_apart) >= EXACT) * has["proven"],
        "labelled_in_furniture": has["label"] * has["label_strength"] * has["in_furniture"] * is_site_wide,
        "less_proven": is_typed * ((has["proven"] * is_seen).max() - has["proven"]).clip(0),
        "around_headline": (is_name == 0) * np.array([sample.is_around_headline(column) for column in columns]),
        "only_apart": only_apart,
        "vote_apart": only_apart * has["vote"],
        "labelled_as_told": has["is_text"]
        * bool(field.labels or field.examples)
        * (labelled >= 0.35)
        * (has["constant"] == 0),
        # Small numbers agree by chance, so what is said of one that is equal says little of this one.
        "count_by_chance": has["is_count"] * (has["agreeing_naming"] - has["naming"] + has["agreeing_against"]),
        "text_for_machines": has["is_text"]
        * (has["source"] >= CellSource.META)
        * (has["agreeing_seen"] < 0.9)
        * (has["vote"] * is_seen).max() ** 0.5,
        "exact_label": exact,
        "exact_and_varied": exact * is_own_fact,
        "label_everywhere": labelled * (has["label_repeats"] <= 1) * has["yield"] * (has["sample_size"] > 2),
        "named_in_data": has["own_name"] * (has["source"] >= CellSource.ATTRIBUTE) * (has["constant"] == 0) * ~is_apart,
        "own_link_target": target,
        # A list of all the site's categories stands under the label of a record's own.
        "first_in_menu": (has["constant"] > 1) * has["in_list_item"] * (has["siblings"] > 1) * is_apart * is_offer,
        # Few of a shop's pages may have a former price.
        "former_in_place": (field.type == "money") * has["usual_place"] * ~is_apart * has["proven"],
        "other_link_targets": np.array([sample.mixed_targets(field, column) >= 0.5 for column in columns]),
        "list_named": field.many * list_naming * (1 - has["item_labels"]) * (has["odd_items"] < 0.3),
        "list_unnamed": field.many * (list_naming < 0.3) * list_naming.max(),
        "named_and_varied": has["own_name"] * ~is_apart * (has["variety"] > 0.1) * (has["leaves"] <= 1),
        "exact_label_elsewhere": (rivalry * exact * has["yield"]).max(axis=1) * (has["label"] < EXACT),
        "usual_place_free": has["usual_place"] * (1 - ((same < 0.3) * labelled).max(axis=1)),
        "usual_place_elsewhere": ((same < 0.3) * has["usual_place"]).max(axis=1) * (1 - labelled),
        "summary_length": ("summary" in concepts) * np.maximum(has["length"] - 7, 0) * has["usual_place"].max(),
        "name_under_code": is_name * has_code * (has["under_headline"] - (has["in_headline"] > 0.9)),
        "code_in_headline": is_code * (has["in_headline"] > 0) * (has["variety"] > 0.7),
        "labelled_but_cut": (field.type == "text" and not field.many) * labelled * np.minimum(has["rest_of_line"], 3),
        "first_of_repeated": labelled * (has["label_repeats"] > 1) * (has["headline_distance"] < _NEAR_HEADLINE),
        "unseen_where_seen": has["describes_the_record"] * (has["source"] >= CellSource.META) * is_seen_prose.max(),
        "strays": np.array([sample.strays(column) for column in columns]),
        "has_rebate": np.array([field.type == "money" and any(map(_REBATE.search, c.texts)) for c in columns]),
        "declared_gap": np.maximum(declared - has["agreeing_json_ld"], 0) * (declared >= 1),
        "is_apart": is_apart,
        "plainly_labelled": labelled,
        "another_labelled": (rivalry * labelled * has["yield"] ** 0.5).max(axis=1),
        "labelled_on_other_pages": ((1 - same - differs) * labelled).max(axis=1) * (1 - labelled),
        "agreeing_labelled": (same * labelled).max(axis=1),
        "is_unseen": (has["source"] >= CellSource.SCRIPT) * (1 - has["agreeing_seen"]) * (1 - has["agreeing_naming"]),
        "is_untied": ~is_tied,
        "is_loose_prose": has["describes_the_record"] * ~is_named * (has["headline_distance"] > _NEAR_HEADLINE),
        "has_choices": every * bool(field.choices),
        "only_offers_choice": bool(field.choices) * is_offer * (has["naming"] < 0.5) * (has["in_headline"] < 0.9),
        "is_date": every * (field.type in ("date", "year")),
        "is_money": every * (field.type == "money"),
        "is_link": every * (field.type in ("url", "image")),
        "name_echo": is_name * np.maximum(has["in_title"], has["in_shared_title"]),
        "name_heading": is_name * has["agreeing_headline"],
        "name_in_headline": is_name * (has["in_headline"] > 0.99),
        "constant_unnamed": np.minimum(has["constant"], 2) * (1 - labelled),
        "unlabelled_sort": has["sort_fit"] * ~is_apart * (1 - has["best_naming"]) * (has["label_strength"] < 0.89),
        "is_single_page": every * (len(sample.outlines) == 1),
        "site_for_name": is_name * (same * has["names_site"]).max(axis=1),
        "site_for_sort": has["has_sort"] * has["names_site"] * (1 - has["best_naming"]),
        "name_labelled": is_name * labelled,
        "in_running_text": (has["source"] == CellSource.RUNNING_TEXT) * (1.2 - has["label_strength"]),
        "in_part": has["source"] == CellSource.PART,
        "in_metadata": (has["source"] == CellSource.META) | (has["source"] == CellSource.JSON_LD),
        "in_own_address": has["source"] == CellSource.URL,
        "number_fraction": (field.type == "number") * has["has_fraction"]
        - (field.type == "integer") * has["has_fraction"],
        "number_size": has["is_count"] * has["digits"] * np.minimum(2 ** has["length"], 8),
        # Pages often lack a count or a second amount, and have many other numbers.
        "count_unnamed": is_number * (has["naming"] < 0.6),
        "count_unseen": is_number * ((has["source"] >= CellSource.SCRIPT) | (has["in_aside"] > 0)),
        "second_amount_loose": has["earlier_of_type"] * (1 - has["agreeing_naming"] * is_stated),
        "labelled_of_sort": np.maximum(has["label"], has["near_label"]) * has["sort_fit"],
        "is_joined": np.array([column.locators[0].joined for column in columns]),
        "name_of_kind": (same * of_kind).max(axis=1),
        "name_of_kind_elsewhere": ((same < 0.7) * of_kind).max(axis=1),
        "name_by_weak_label": is_name * (has["label"] > 0) * (has["label"] < 0.6) * ~is_echoed,
        "prose_for_engines": has["describes_the_record"] * (has["source"] >= CellSource.META),
    }
