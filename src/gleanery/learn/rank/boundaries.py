"""The ranker finds a value's place more surely than its edges. Those are settled among the columns at that place."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from gleanery.learn.normalise import plain
from gleanery.learn.rank.candidate import Candidate
from gleanery.schema import Field

_MAX_ADDED_TO_ADDRESS = 45
_LONGEST_LABEL = 40


def refined(field: Field, chosen: Candidate, candidates: Sequence[Candidate]) -> Candidate:
    """The column that has all of the chosen one's value, and nothing else."""
    if chosen.is_shown or field.type not in ("text", "address"):
        return chosen
    tests = (_is_its_list, _has_its_inner_items) if field.many else (_is_its_section, _is_without_its_label)
    for other in candidates:
        if other.found.keys() >= chosen.found.keys() and (
            any(test(other, chosen) for test in tests) or (field.type == "address" and _adds_its_town(other, chosen))
        ):
            return replace(other, confidence=chosen.confidence)
    return chosen


def _values(other: Candidate, chosen: Candidate) -> Iterator[tuple[list[Any], list[Any]]]:
    return ((other.found[at], values) for at, values in chosen.found.items())


def _is_its_list(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is only the first item under the label."""
    return (
        chosen.is_labelled
        and other.column.first.label == chosen.column.first.label
        and other.column.is_list
        and not chosen.column.is_list
        and other["odd_items"] == 0
        and other["item_length"] < 6
        and all(items[:1] == first for items, first in _values(other, chosen))
    )


def _has_its_inner_items(other: Candidate, chosen: Candidate) -> bool:
    """Some of the chosen items are groups, each with a list of its own."""
    return (
        other["heading_items"] < chosen["heading_items"]
        and other["items"] > chosen["items"]
        and other["in_list_item"] == 1
        and not other["cut"]
        and all(
            all(any(item in outer for outer in groups) for item in items)
            and all(any(outer.endswith(item) for item in items) for outer in groups)
            for items, groups in _values(other, chosen)
        )
    )


def _is_its_section(other: Candidate, chosen: Candidate) -> bool:
    return other.column.locators[0].joined and all(
        plain(whole[0]).startswith(plain(start[0])) for whole, start in _values(other, chosen)
    )


def _is_without_its_label(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is `Item number: 12`. A value may have a colon too, so it takes a known label or a steady one."""
    pairs = [(value[0], whole[0]) for value, whole in _values(other, chosen)]
    label, *others = {whole.removesuffix(value).rstrip() if whole.endswith(value) else "" for value, whole in pairs}
    is_steady = len(set(pairs)) > 1 and not chosen["names_the_record"]
    is_label = len(label) <= _LONGEST_LABEL and label.endswith((":", "：")) and not others
    return is_label and (other["label"] > 0.3 or is_steady)


def _adds_its_town(other: Candidate, chosen: Candidate) -> bool:
    return (
        other.confidence >= 0.2 * chosen.confidence
        and other["proven"] == 1
        and all(
            whole[0].startswith(f"{street[0]},") and len(whole[0]) <= len(street[0]) + _MAX_ADDED_TO_ADDRESS
            for whole, street in _values(other, chosen)
        )
    )
