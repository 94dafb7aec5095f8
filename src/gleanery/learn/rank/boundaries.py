"""The ranker finds a value's place more surely than its edges. Those are settled among the columns at that place."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from gleanery.learn.align.outline import RUN
from gleanery.learn.columns import CellSource
from gleanery.learn.normalise import plain
from gleanery.learn.rank.candidate import Candidate
from gleanery.learn.vocabulary import meanings_of, words_of
from gleanery.page.text import INLINE_TAGS
from gleanery.schema import Field
from gleanery.values import find
from gleanery.values.dates import Counted
from gleanery.values.glossary import glossary_of
from gleanery.values.types.contacts import is_address

_MAX_ADDED_TO_ADDRESS = 60
_MAX_STEPS = 3
_AS_LIKELY, NEARLY_AS_LIKELY = 0.8, 1 / 3
_ELLIPSES = ("...", "…")
_START_OF_SNIPPET = 50
_FURTHER_LABEL = re.compile(r"[,;] ?[^\W\d_]{1,12}[:：](?!//)")
_LONGEST_LABEL = 40
_LONGEST_ECHO = 5  # characters that a value may itself repeat, as 1100 and Walla Walla do
_LONGEST_JOINT = len(", and ")
_BETWEEN_FACTS = (" · ", " • ", " | ", "｜")
_WHOLE_PLACES = frozenset({"birthplace", "place of death", "residence", "headquarters", "location"})
_POSTCODE = re.compile(r"\d{4}|\d[A-Z]{2}\b|\d[A-Z]\d")
_RANGE = re.compile(r"[\dm時分] ?(?:[-–~〜～]|to) ?\d", re.IGNORECASE)
_WORDY = re.compile(r"\w")

_Test = Callable[[Candidate, Candidate], bool]
"""Whether the first candidate has better edges than the second."""


def refined(field: Field, chosen: Candidate, candidates: Sequence[Candidate]) -> Candidate:
    """Return the column that has all of the chosen one's value, and nothing else. `candidates` are best first.

    It gives way only to one that agrees with the examples as well as it does.
    """
    tests = _tests_for(field)
    candidates = [other for other in candidates if other.grade >= chosen.grade]
    for _ in range(_MAX_STEPS):
        covering = [other for other in candidates if other.found.keys() >= chosen.found.keys()]
        better = (
            other for test in tests for other in covering if other.column is not chosen.column and test(other, chosen)
        )
        if (other := next(better, None)) is None:
            break
        chosen = replace(other, confidence=chosen.confidence)
    return chosen


def _tests_for(field: Field) -> list[_Test]:
    if field.type == "date":
        return [_states_its_year, _is_trimmed]
    if field.type not in ("text", "address"):
        return [_is_trimmed]
    if field.many:
        return [_is_its_list, _has_its_other_items, _divides_it, _has_its_inner_items, _is_trimmed]
    tests: list[_Test] = [
        _is_the_records_heading,
        _is_its_section,
        _is_its_whole_text,
        _is_the_first_long_text,
        _keeps_to_its_place,
        _spells_it_out,
        _is_its_whole_line,
        _is_without_its_label,
        _has_its_first_word,
        _is_its_first_link,
        _says_it_once,
        _is_one_fact,
        _is_its_time,
        _is_trimmed,
    ]
    words = words_of(field.name)
    if field.type == "address":  # each part of an address may link to its district
        tests.remove(_is_its_first_link)
    is_whole_address = (field.type == "address" and "street" not in words) or words == ("address",)
    is_whole_place = not _WHOLE_PLACES.isdisjoint(meanings_of(field.name)) and "address" not in words
    return tests + [_is_its_whole_address] * is_whole_address + [_is_its_whole_place] * is_whole_place


def _values(other: Candidate, chosen: Candidate) -> Iterator[tuple[list[Any], list[Any]]]:
    return ((other.found[at], values) for at, values in chosen.found.items())


def _is_its_list(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is only one item: of its line, of those under the label, or of a list that is nearly as likely."""
    if chosen.column.locators[0].position and other.column.is_list and not other.column.locators[0].position:
        is_cut_alike = chosen.column.first.box is other.column.first.box and other["item_length"] < 6
        if is_cut_alike and other.confidence >= NEARLY_AS_LIKELY * chosen.confidence:
            return all(one[0] in items for items, one in _values(other, chosen))
    is_under_label = chosen.is_labelled and other.column.first.label == chosen.column.first.label
    return (
        (is_under_label or other.confidence >= 0.2 * chosen.confidence)
        and other.column.is_list
        and not chosen.column.is_list
        and other["odd_items"] == 0
        and other["item_length"] < 6
        and all(items[:1] == first for items, first in _values(other, chosen))
    )


def _has_its_other_items(other: Candidate, chosen: Candidate) -> bool:
    """The chosen has only those of a line's names that one class marks, or only one of several lists built alike."""
    if not other.column.is_list or other.confidence < NEARLY_AS_LIKELY * chosen.confidence:
        return False
    boxes = [cell.box for cell in next(iter(other.column.cells.values())) if cell.box]
    pairs = [(set(items), set(some)) for items, some in _values(other, chosen)]
    is_one_line = len({box.wrapper.parent for box in boxes}) == 1 and all(b.wrapper.tag in INLINE_TAGS for b in boxes)
    shapes = {cell.box and cell.box.shape for cells in other.column.cells.values() for cell in cells}
    is_one_build = len(shapes) == 1 and other.confidence >= _AS_LIKELY * chosen.confidence
    is_one_build &= other["list_label"] >= chosen["list_label"]  # the next list may stand under another label
    has_more = all(items >= some for items, some in pairs) and any(items > some for items, some in pairs)
    return has_more and (is_one_line or is_one_build)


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


def _is_its_section(other: Candidate, chosen: Candidate) -> bool:
    return (
        other.column.locators[0].joined
        and other.column.locators[0].label is not None
        and not chosen.column.locators[0].joined
        and all(plain(whole[0]).startswith(plain(start[0])) for whole, start in _values(other, chosen))
    )


def _is_its_whole_text(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is a snippet for search engines, cut from the start of a text that the page shows."""
    is_snippet = chosen["describes_the_record"] and chosen["source"] >= CellSource.META
    if not is_snippet or other["source"] != CellSource.NODE or other.is_apart or other["holds_headline"]:
        return False
    pairs = [(plain(whole[0]), plain(start[0].rstrip(".…[] "))) for whole, start in _values(other, chosen)]
    return sum(whole.startswith(start[:_START_OF_SNIPPET]) and len(whole) >= len(start) for whole, start in pairs) > (
        0.7 * len(pairs)
    )


def _is_the_first_long_text(other: Candidate, chosen: Candidate) -> bool:
    """Nothing names the chosen, and it is not the first long text after the headline, or it holds the headline."""
    is_loose = chosen["describes_the_record"] and not (chosen["prose_first"] or chosen["usual_place"])
    is_first = other["prose_first"] and other["prose_size"] >= 0.8 * chosen["prose_size"]
    is_wide = chosen["holds_headline"] > 0 and not (chosen["prose_size"] or chosen.is_labelled)
    is_around_headline = is_wide and not other.surrounds(chosen)
    is_unnamed = (chosen["agreeing_naming"] < 0.5 or is_around_headline) and not chosen.column.locators[0].joined
    return bool(is_loose and is_first and is_unnamed) and other.confidence >= NEARLY_AS_LIKELY * chosen.confidence


def _keeps_to_its_place(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is the last breadcrumb on some pages only, as it counts from the trail's start."""
    is_sometimes = chosen["is_parent_crumb"] > 0 and "last()" not in (chosen.column.locators[0].xpath or "")
    return is_sometimes and other["usual_place"] == 1 and "last()" in (other.column.locators[0].xpath or "")


def _spells_it_out(other: Candidate, chosen: Candidate) -> bool:
    """The chosen ends in "…" where it is long, and the other has the same texts in full."""
    pairs = [(whole[0], short[0]) for whole, short in _values(other, chosen)]
    return (
        any(short.endswith(_ELLIPSES) and not whole.endswith(_ELLIPSES) for whole, short in pairs)
        and other["source"] == CellSource.ATTRIBUTE
        and all(plain(whole).startswith(plain(short.rstrip(".… "))) for whole, short in pairs)
    )


def _is_its_whole_line(other: Candidate, chosen: Candidate) -> bool:
    """The chosen stops at a link, a stressed word or a power, though the line under its label goes on."""
    return (
        chosen["rest_of_line"] > 0
        and chosen["label"] >= 0.8
        and other.column.first.label == chosen.column.first.label
        and other["source"] == CellSource.NODE
        and not other["rest_of_line"]
        and other.confidence >= NEARLY_AS_LIKELY * chosen.confidence
        and all(whole[0].startswith(start[0]) for whole, start in _values(other, chosen))
        # What follows on every page alike, after a space, is a link such as "edit".
        and (
            chosen["cut_short"] == 1 or len({it[0].removeprefix(start[0]) for it, start in _values(other, chosen)}) > 2
        )
    )


def _is_trimmed(other: Candidate, chosen: Candidate) -> bool:
    return other.column is chosen.column.trimmed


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


def _divides_it(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is one text, of which the other has each link or other element as an item."""
    if chosen.column.is_list or not other.column.is_list or other.column.first.source != CellSource.NODE:
        return False
    boxes = [cell.box for cells in other.column.cells.values() for cell in cells]
    are_links = all(box and (box.tag == "a" or box.wrapper.tag in ("a", "li")) for box in boxes)
    divided = (
        len(whole) == 1 and _is_joined_from(whole[0], items, tightly=not are_links)
        for items, whole in _values(other, chosen)
    )
    return (are_links or other["item_length"] < 5) and sum(divided) > 0.7 * len(chosen.found)


def _is_joined_from(whole: str, items: list[str], *, tightly: bool) -> bool:
    """Whether only short joints stand between the items. `tightly` asks for more than a space, or for none."""
    at = 0
    for place, item in enumerate(items):
        start = whole.find(item, at)
        joint = whole[at:start]
        if start < 0 or len(joint) > _LONGEST_JOINT * bool(place) or (tightly and joint == " "):
            return False
        at = start + len(item)
    return not _WORDY.search(whole, at)


def _is_without_its_label(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is `Item number: 12`. A value may have a colon too, so it takes a known, marked or steady label."""
    pairs = [(value[0], whole[0]) for value, whole in _values(other, chosen)]
    label, *others = {whole.removesuffix(value).rstrip() if whole.endswith(value) else "" for value, whole in pairs}
    if others or len(label) > _LONGEST_LABEL or not any(map(str.isalpha, label)):
        return False
    box, its_label = chosen.column.first.box, other.column.first.label
    is_marked = bool(box and box.kids and box.kids[0].tag != RUN and box.kids[0].text == label)
    if not label.endswith((":", "：")):
        return is_marked and its_label.text == label and (its_label.strength >= 0.9 or other["label"] >= 0.8)
    # In "W:12, L:3" the first label is one of several, and so a part of the value.
    is_one_of_several = 2 * sum(bool(_FURTHER_LABEL.search(value)) for value, _ in pairs) > len(pairs)
    is_steady = len(set(pairs)) > 1 and not chosen["names_the_record"] and not is_one_of_several
    return other["label"] > 0.3 or is_steady or is_marked


def _has_its_first_word(other: Candidate, chosen: Candidate) -> bool:
    """The chosen was cut after a word that only looks like a label, as in "Journal of Physics"."""
    cell, whole = chosen.column.first, other.column.first
    if cell.source != CellSource.RUNNING_TEXT or not 0 < cell.label.strength < 0.7 or cell.label.follows:
        return False
    if whole.text != cell.whole or not whole.text.startswith(cell.label.text) or (cell.box and cell.box.kids):
        return False
    is_named_so = whole.label.strength >= 0.9 or (whole.box is not cell.box and whole.source > CellSource.PART)
    is_preposition = cell.label.text.lower().split()[-1] in glossary_of(None).lexicon("prepositions").meanings
    return not is_preposition and not any(map(str.isdigit, cell.text)) and (is_named_so or cell.text[0].islower())


def _is_its_first_link(other: Candidate, chosen: Candidate) -> bool:
    """The chosen runs several links together, with nothing between them but a line break at most."""
    for at, (cell, *_) in chosen.column.cells.items():
        kids = cell.box.kids if cell.box and cell.source == CellSource.NODE else []
        texts = [kid.text for kid in kids if kid.wrapper.tag == "a" or kid.core.tag == "a"]
        if len(texts) > 1 and cell.text in ("".join(texts), "\n".join(texts)) and not chosen["names_the_record"]:
            is_first = at in other.column.cells and other.column.cells[at][0].box is kids[0].core
            return is_first and all(whole[0].startswith(first[0]) for first, whole in _values(other, chosen))
    return False


def _says_it_once(other: Candidate, chosen: Candidate) -> bool:
    """The chosen has the value twice, for narrow and for wide screens."""
    if chosen["describes_the_record"] or other.confidence < NEARLY_AS_LIKELY * chosen.confidence:
        return False
    pairs = ((plain(once[0]), plain(twice[0])) for once, twice in _values(other, chosen))
    return all(len(once) > _LONGEST_ECHO and twice.startswith(2 * once) for once, twice in pairs)


def _is_one_fact(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is a line of facts with no label, such as `Acme · Chicago, IL`."""
    way, cell = other.column.locators[0], chosen.column.first
    is_part = (
        way.delimiter in _BETWEEN_FACTS
        and other.column.first.box is cell.box
        and not chosen.column.locators[0].delimiter
    )
    is_line = not (chosen.is_labelled or chosen["names_the_record"] or chosen["describes_the_record"])
    return is_part and is_line and cell.box is not None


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


def _is_its_whole_place(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is only the state of "Austin, TX"."""
    return (
        other.confidence >= 0.1 * chosen.confidence
        and other["sort_fit"] > 0.5
        and not other["digits"]
        and all(whole[0].endswith(f", {part[0]}") for whole, part in _values(other, chosen))
    )


def _is_its_whole_address(other: Candidate, chosen: Candidate) -> bool:
    """The chosen is only the street, or only the town."""

    def completes(whole: str, part: str) -> bool:
        before, found, after = whole.partition(part)
        if not found or len(before + after) > _MAX_ADDED_TO_ADDRESS or ":" in before + after or not is_address(whole):
            return False
        if before:
            is_town_alone = not any(map(str.isdigit, part)) and any(map(str.isdigit, before))
            return is_town_alone or (is_address(before.strip(" ,")) and not part[0].isdigit())
        if _POSTCODE.search(part[-12:]) or ((phone := find("phone", after)) and phone.marked):
            return False
        is_town = after.startswith(",") and other.confidence >= 0.2 * chosen.confidence
        return is_town or (_POSTCODE.search(after[-8:]) is not None and _WORDY.match(after) is None)

    return all(completes(whole[0], part[0]) for whole, part in _values(other, chosen))
