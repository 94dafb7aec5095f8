"""The ranker finds a value's place more surely than its edges. Those are settled among the columns at that place."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean
from typing import Any

from gleanery.learn.align.outline import RUN
from gleanery.learn.columns import CellSource
from gleanery.learn.columns.units import unit_after
from gleanery.learn.normalise import SHORTENED, plain
from gleanery.learn.rank.candidate import Candidate
from gleanery.learn.vocabulary import meanings_of, words_of
from gleanery.schema import Field
from gleanery.values import find
from gleanery.values.dates import Counted
from gleanery.values.types.contacts import is_address

_MAX_ADDED_TO_ADDRESS = 60
_MAX_STEPS = 3
_MOST = 0.7
NEARLY_AS_LIKELY = 1 / 3
_FURTHER_LABEL = re.compile(r"[,;] ?[^\W\d_]{1,12}[:：](?!//)")
_LONGEST_LABEL = 40
_POSTCODE = re.compile(r"\d{4}|\d[A-Z]{2}\b|\d[A-Z]\d")
_RANGE = re.compile(r"[\dm時分] ?(?:[-–~〜～]|to) ?\d", re.IGNORECASE)
_WORDY = re.compile(r"\w")

_Test = Callable[[Candidate, Candidate], bool]
"""Whether the first candidate has better edges than the second."""


def refined(field: Field, chosen: Candidate, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return the column that has all of the chosen one's value, and nothing else. `candidates` are best first.

    It gives way only to one that agrees with the examples as well as it does. If that lacks a few of its pages, it
    follows as a fallback.
    """
    tests = _tests_for(field)
    candidates = [other for other in candidates if other.grade >= chosen.grade]
    fallbacks: list[Candidate] = []
    for _ in range(_MAX_STEPS):
        lacking = {other: len(chosen.found.keys() - other.found.keys()) for other in candidates}
        covering = sorted(
            (it for it in candidates if lacking[it] < (1 - _MOST) * len(chosen.found)), key=lacking.__getitem__
        )
        better = (
            other for test in tests for other in covering if other.column is not chosen.column and test(other, chosen)
        )
        if (other := next(better, None)) is None:
            break
        fallbacks[:0] = [chosen] * bool(lacking[other])
        chosen = replace(other, confidence=chosen.confidence)
    return [chosen, *fallbacks]


def _tests_for(field: Field) -> list[_Test]:
    if field.type == "date":
        return [_states_its_year, _states_its_day, _is_trimmed]
    if field.type in ("money", "area"):
        return [_has_its_unit, _is_trimmed]
    if field.type not in ("text", "address"):
        return [_is_trimmed]
    if field.many:
        return [_is_its_list, _divides_it, _is_one_column, _has_its_inner_items, _has_its_names, _is_trimmed]
    tests: list[_Test] = [
        _is_the_records_heading,
        _keeps_to_its_place,
        _spells_it_out,
        _goes_on,
        _is_without_its_label,
        _is_its_first_link,
        _is_its_time,
        _is_its_part,
        _is_trimmed,
    ]
    words = words_of(field.name)
    if field.type == "address":  # each part of an address may link to its district
        tests.remove(_is_its_first_link)
    is_whole_address = (field.type == "address" and "street" not in words) or words == ("address",)
    if is_whole_address:
        tests.remove(_is_its_part)
    return tests + [_is_its_whole_address] * is_whole_address


def _values(other: Candidate, chosen: Candidate) -> Iterator[tuple[list[Any], list[Any]]]:
    return ((other.found[at], values) for at, values in chosen.found.items() if at in other.found)


def _is_its_list(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is only one item: of its line, under the label, of the page's list, or of a list nearly as likely."""
    if chosen.column.locators[0].position and other.column.is_list and not other.column.locators[0].position:
        is_cut_alike = chosen.column.first.box is other.column.first.box and other["item_length"] < 6
        if is_cut_alike and other.confidence >= NEARLY_AS_LIKELY * chosen.confidence:
            return all(one[0] in items for items, one in _values(other, chosen))
    is_under_label = chosen.is_labelled and other.column.first.label == chosen.column.first.label
    # Embedded data often names only the first author of those that the page shows.
    is_shown_in_full = not chosen.column.first.box and other.is_seen and other["twins_left"] == 0
    return (
        (is_under_label or is_shown_in_full or other.confidence >= 0.2 * chosen.confidence)
        and other.column.is_list
        and not chosen.column.is_list
        and other["odd_items"] == 0
        and other["item_length"] < 6
        and all(items[:1] == first for items, first in _values(other, chosen))
    )


def _divides_it(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is all of "2023, 2024" as one item."""
    is_divided = chosen.column.has_items and other.column.first.box is chosen.column.first.box
    return is_divided and other.column.is_list and other.confidence >= NEARLY_AS_LIKELY * chosen.confidence


def _is_one_column(other: Candidate, chosen: Candidate) -> bool:
    """The chosen runs through all cells of a table's rows, and the other is the first column that has words."""
    cells = [cell.box.wrapper for cell in next(iter(other.column.cells.values())) if cell.box]
    rows = {box.parent for box in cells if box.tag == "td" and box.parent}
    firsts = {next((box for box in row.kids if any(map(str.isalpha, box.text))), None) for row in rows}
    if len(cells) < 2 or firsts != set(cells):
        return False
    return all(len(items) >= 2 * len(some) and set(some) <= set(items) for some, items in _values(other, chosen))


def _has_its_names(other: Candidate, chosen: Candidate) -> bool:
    """Each chosen item is a block about someone or something, and the other is what the page calls its name."""
    first = other.column.first.box
    is_name = first is not None and "title" in meanings_of(" ".join(words_of(first.wrapper.names)[-1:]))
    if not is_name or other.confidence < NEARLY_AS_LIKELY * chosen.confidence or chosen["starts_with_digit"] > 0:
        return False
    pairs = list(_values(other, chosen))
    return any(names != items for names, items in pairs) and all(
        len(names) == len(items) and all(map(str.startswith, items, names)) for names, items in pairs
    )


def _has_its_inner_items(other: Candidate, chosen: Candidate) -> bool:
    """Some of the chosen items are groups, each with a list of its own."""
    return (
        other["heading_items"] < chosen["heading_items"]
        and other["in_list_item"] == 1
        and not other["cut"]
        and all(
            all(any(item in outer for outer in groups) for item in items)
            and all(any(outer.endswith(item) for item in items) for outer in groups)
            for items, groups in _values(other, chosen)
        )
    )


def _is_the_records_heading(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is the headline of a post about the record. Too few sites show this for the ranker to learn it."""
    is_own = other["name_of_kind"] == 1 and other["named_for_kind"] == 1 and other["heading"] > 0
    return is_own and not chosen["named_for_kind"] and other.confidence >= 0.3 * chosen.confidence


def _keeps_to_its_place(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is the last breadcrumb on some pages only, as it counts from the trail's start."""
    is_sometimes = chosen["is_parent_crumb"] > 0 and "last()" not in (chosen.column.locators[0].xpath or "")
    return is_sometimes and other["usual_place"] == 1 and "last()" in (other.column.locators[0].xpath or "")


def _spells_it_out(other: Candidate, chosen: Candidate) -> bool:
    """The chosen ends in "…" where it is long, and the other has the same texts in full."""
    pairs = [(whole[0], short[0]) for whole, short in _values(other, chosen)]
    return (
        any(short.endswith(SHORTENED) and not whole.endswith(SHORTENED) for whole, short in pairs)
        and other["source"] == CellSource.ATTRIBUTE
        and all(plain(whole).startswith(plain(short.rstrip(".… "))) for whole, short in pairs)
    )


def _goes_on(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is one side of a labelled line of words and a link, or the first paragraph of a block of prose."""
    start, whole = chosen.column.first.box, other.column.first.box
    if not start or not whole or start.wrapper not in whole.kids or 2 * other.confidence < chosen.confidence:
        return False
    is_first = start.wrapper is whole.kids[0]
    rests = {line[0].removesuffix(part[0]) for line, part in _values(other, chosen)}
    is_line = whole.kids[0].tag == RUN and other["label"] >= 0.8 and "\n" not in whole.text
    is_line &= whole.kids[-1].tag == "a" and (is_first or (len(whole.kids) == 2 and len(rests) > 2))
    is_prose = is_first and chosen["describes_the_record"] > 0 and all(kid.tag == "p" for kid in whole.kids)
    return other.column.first.source == CellSource.NODE and (is_line or is_prose)


def _is_trimmed(other: Candidate, chosen: Candidate) -> bool:
    return other.column is chosen.column.trimmed


def _has_its_unit(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is a bare number, and the other also has the unit that stands in the next node."""
    number, whole = chosen.column.first, other.column.first
    is_around = number.box and whole.box and number.box.wrapper.parent is whole.box and len(whole.box.kids) == 2
    return bool(is_around and unit_after(number)) and whole.source == CellSource.NODE


def _states_its_year(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is "May 6" or "3 days ago", and its node or the one around it has the date in full."""
    mine, theirs = chosen.column.first.box, other.column.first.box
    if not mine or not theirs or not any(isinstance(values[0], Counted) for values in chosen.found.values()):
        return False
    is_one_place = theirs.core is mine.core or any(box.core is theirs for box in islice(mine.wrapper.upwards(), 2))
    return is_one_place and all(
        not isinstance(full[0], Counted)
        and (other["source"] == CellSource.ATTRIBUTE or full[0][5:10] == short[0][5:10])
        for full, short in _values(other, chosen)
    )


def _states_its_day(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is only a year or a month, and the other is a day in it."""
    pairs = ((str(day[0]), str(period[0])) for day, period in _values(other, chosen))
    is_within = fmean(len(day) > len(period) and day.startswith(period) for day, period in pairs) > _MOST
    return is_within and not chosen.is_labelled and other.confidence >= NEARLY_AS_LIKELY * chosen.confidence


def _is_without_its_label(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is `Item number: 12`. A value may have a colon too, so it takes a known, marked or steady label."""
    pairs = [(value[0], whole[0]) for value, whole in _values(other, chosen)]
    label, *others = {whole.removesuffix(value).rstrip() if whole.endswith(value) else "" for value, whole in pairs}
    has_lost_it = chosen.is_labelled and chosen["source"] == CellSource.RUNNING_TEXT
    if has_lost_it or others or len(label) > _LONGEST_LABEL or not any(map(str.isalpha, label)):
        return False
    box, its_label = chosen.column.first.box, other.column.first.label
    is_marked = bool(box and box.kids and box.kids[0].tag != RUN and box.kids[0].text == label)
    if not label.endswith((":", "：")):
        return is_marked and its_label.text == label and (its_label.strength >= 0.9 or other["label"] >= 0.8)
    # In "W:12, L:3" the first label is one of several, and so a part of the value.
    is_one_of_several = 2 * sum(bool(_FURTHER_LABEL.search(value)) for value, _ in pairs) > len(pairs)
    is_steady = len(set(pairs)) > 1 and not chosen["names_the_record"] and not is_one_of_several
    return other["label"] > 0.3 or is_steady or is_marked


def _is_its_first_link(other: Candidate, chosen: Candidate) -> bool:
    """The chosen runs several links together, with nothing between them but a line break at most."""
    for at, (cell, *_) in chosen.column.cells.items():
        kids = cell.box.kids if cell.box and cell.source == CellSource.NODE else []
        texts = [kid.text for kid in kids if kid.is_link]
        if len(texts) > 1 and cell.text in ("".join(texts), "\n".join(texts)) and not chosen["names_the_record"]:
            is_first = at in other.column.cells and other.column.cells[at][0].box is kids[0].core
            return is_first and all(whole[0].startswith(first[0]) for first, whole in _values(other, chosen))
    return False


def _is_its_time(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is `Doors 18:00 / Start 19:00`, and the other is the time beside the field's own word."""
    cell = other.column.first
    if not other.column.locators[0].pattern or other["label"] < max(0.5, chosen["label"]):
        return False
    time = find("time", cell.text)
    has_own_label = cell.label.text in cell.whole and time is not None and time.end - time.start == len(cell.text)
    return has_own_label and all(
        part[0] != whole[0] and part[0] in whole[0] and not _RANGE.search(whole[0])
        for part, whole in _values(other, chosen)
    )


def _is_its_part(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is a whole address, say, and the other is the part of it that is known as this field by its form."""
    cell = other.column.first
    is_cut = other.column.locators[0].pattern and cell.source == CellSource.PART and cell.box is chosen.column.first.box
    is_within = all(part[0] != whole[0] and part[0] in whole[0] for part, whole in _values(other, chosen))
    return bool(is_cut) and other.is_labelled and not chosen.is_labelled and is_within


def _is_its_whole_address(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is only the street, or only the town."""

    def completes(whole: str, part: str) -> bool:
        before, found, after = whole.partition(part)
        if (
            not found
            or part in after
            or len(before + after) > _MAX_ADDED_TO_ADDRESS
            or ":" in before + after
            or not is_address(whole)
        ):
            return False
        if before:
            is_town_alone = not any(map(str.isdigit, part)) and any(map(str.isdigit, before))
            return is_town_alone or (is_address(before.strip(" ,")) and not part[0].isdigit())
        if _POSTCODE.search(part[-12:]) or ((phone := find("phone", after)) and phone.marked):
            return False
        is_town = after.startswith(",") and other.confidence >= 0.2 * chosen.confidence
        return is_town or (_POSTCODE.search(after[-8:]) is not None and _WORDY.match(after) is None)

    share = fmean(completes(whole[0], part[0]) for whole, part in _values(other, chosen))
    return share > _MOST and not other["around_headline"]
