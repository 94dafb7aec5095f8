"""Columns of a stretch of text that its form marks out: a time, a place, a heading's code or name, an address."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import mode

from gleanery.learn.columns.column import CellSource, Column, Label
from gleanery.learn.columns.icons import PICTOGRAPH, emoji_names
from gleanery.values.dates import clock_pattern
from gleanery.values.glossary import glossary_of
from gleanery.values.types.contacts import is_address

_LONGEST_LINE = 150
_MAX_TIMES = 3
_MAX_LINES = 4
_STEADY = 0.6
_WORD = r"[^\W\d_]{2,14}"
_GAP = r"[\s:：.\]】)）]{0,3}"
_EMOJI_WITH_COUNT = re.compile(rf"(?!\ufe0f)({PICTOGRAPH})\ufe0f? ?\d")
_WORD_BEFORE = re.compile(rf"({_WORD}){_GAP}$")
_WORD_AFTER = re.compile(rf" ?({_WORD})")
_CODE = r"^(?:\w{{1,8}}\. ){{0,2}}({}[A-Z]*[\d./-]*\d[\w/-]*\w)(?:[.:] | [-–—|] )"
LEADING_CODE, _AFTER_CODE = _CODE.format(""), _CODE.format("?:") + "(.+)"
_BEFORE_FIRST_NUMBER = r"^(?:[^\W\d_]+\.? )?(?=\d{1,4}(?:[.:)] | [-–—|] ))"
SERIAL_NUMBER = rf"(?:[#＃№] ?|\b(?:N[or]|Vol)\. ?|第 ?|{_BEFORE_FIRST_NUMBER})(\d+)(?![\d./-]*\d)"
_ENOUGH_NAMES = 4
_LAST_WORDS = re.compile(r"(?=((,| [-–—|])? (\w)\S* \S.*$))")
AFTER_FIRST_LINE = r"(?s)\n(.+)"


def times_in(columns: Sequence[Column], language: str) -> Iterator[Column]:
    """Cut out each time of day of a line such as `Doors 17:30 / Start 18:30`, labelled by the word beside it."""
    time = clock_pattern(language)
    find_all = re.compile(time).finditer
    for column in columns:
        first = column.first
        if column.is_list or first.source != CellSource.NODE or len(first.text) > _LONGEST_LINE:
            continue
        text = first.text
        times = list(find_all(text))[:_MAX_TIMES]
        if (
            not times
            or times[0][0] == text
            or (first.box and _has_part_with_all(column, [found[0] for found in times]))
        ):
            continue
        befores = [_WORD_BEFORE.search(text, 0, found.start()) for found in times]
        afters = [_WORD_AFTER.match(text, found.end()) for found in times]
        words_lead = all(befores) and not (all(afters) and len(times) > 1)
        for place, (before, after) in enumerate(zip(befores, afters, strict=True)):
            is_repeated = bool(before) and text.count(before[1] if before else "") > 1 and place > 1
            by_word = None
            if words_lead and before and not is_repeated:
                by_word = column.matching(f"{before[1]}{_GAP}({time})", Label(before[1], 0.7), CellSource.PART)
            elif after and not words_lead:
                by_word = column.matching(f"({time}) ?{after[1]}", Label(after[1], 0.7, follows=True), CellSource.PART)
            skipped = f"(?s)(?:{time}.+?){{{place}}}" if place else ""
            by_place = column.matching(f"{skipped}({time})", None, CellSource.PART)
            # A word that changes from page to page, such as a weekday, is no label.
            is_label = by_word and (not by_place or len(by_word.cells) > _STEADY * len(by_place.cells))
            if cut := by_word if is_label else by_place:
                yield cut


def _has_part_with_all(column: Column, times: list[str]) -> bool:
    """A smaller node has the same times, and their words too."""
    box = column.first.box
    kids = box.kids if box else []
    return any(kid.text not in times and all(time in kid.text for time in times) and kid.leaves for kid in kids) or (
        len(times) == 1 and any(kid.text == times[0] for kid in kids)
    )


def codes_in(columns: Sequence[Column]) -> Iterator[Column]:
    """Divide a heading that starts with a code on most pages, such as `No. 2018-8. A new bridge`, from the rest."""
    for column in filter(is_heading, columns):
        if sum(bool(re.match(LEADING_CODE + ".", text)) for text in column.texts) > 0.7 * len(column.cells):
            parts = (column.matching(pattern, None, CellSource.PART) for pattern in (LEADING_CODE, _AFTER_CODE))
            yield from filter(None, parts)


def numbers_in(columns: Sequence[Column]) -> Iterator[Column]:
    """Cut out the number that most headings have, as in `#12 Bridges` and `Part 3: Tunnels`."""
    for column in filter(is_heading, columns):
        cut = column.matching(SERIAL_NUMBER, Label("number", 1.0), CellSource.PART)
        if cut and 2 * len(set(cut.texts)) > len(column.cells):
            yield cut


def counts_after_emoji(columns: Sequence[Column]) -> Iterator[Column]:
    """Cut the numbers out of a line such as `🛏 3 🛁 2`. Each is named by its emoji."""
    for column in columns:
        first = column.first
        if column.is_list or first.source != CellSource.NODE or len(first.text) > _LONGEST_LINE or first.text.isascii():
            continue
        marks = {mark: None for text in column.texts if len(on := _EMOJI_WITH_COUNT.findall(text)) > 1 for mark in on}
        for mark in marks if first.box and not first.box.kids else ():
            if cut := column.matching(rf"{mark}\W{{0,2}}(\d[\d.,]*(?: ?[^\W\d_]+[²2]?)?)", None, CellSource.PART):
                for (cell,) in cut.cells.values():
                    cell.names = emoji_names(mark)
                yield cut


def places_in(columns: Sequence[Column], language: str) -> Iterator[Column]:
    """Cut out what follows the date in `Born: 1950 in Bremen`. Its label is "Born in"."""
    prepositions = "|".join(map(re.escape, glossary_of(language).meanings("prepositions")))
    if not prepositions:
        return
    after_date = re.compile(rf"\d{{4}}(?: ?\([^()]*\))?,? ({prepositions}) (?=[^\W\da-z])")
    for column in columns:
        first = column.first
        if (
            column.is_list
            or column.locators[0].pattern
            or first.label.strength < 0.7
            or len(first.text) > _LONGEST_LINE
        ):
            continue
        words = [found[1] for text in column.texts if (found := after_date.search(text))]
        if 2 * len(words) > len(column.cells):
            label = first.label._replace(text=f"{first.label.text.rstrip(' :：')} {mode(words)}")
            yield from filter(
                None, [column.matching(rf"\d\)?,? {re.escape(mode(words))} (.+)", label, CellSource.PART)]
            )


def added_ending(column: Column) -> str:
    """Return the words that the site adds to each name, as in "Café Rosa in Bremen". A name's own have capitals."""
    texts = column.texts
    if column.is_list or len(set(texts)) < _ENOUGH_NAMES or len(texts[0]) > _LONGEST_LINE:
        return ""
    shared = (found for found in _LAST_WORDS.finditer(texts[0]) if all(text.endswith(found[1]) for text in texts))
    return next((found[1] for found in shared if found[2] or found[3].islower()), "")


def names_in(columns: Sequence[Column]) -> Iterator[Column]:
    """Cut the names out of headings that all have one `added_ending`."""
    for column in filter(is_heading, columns):
        if ending := added_ending(column):
            yield from filter(None, [column.matching(f"^(.+?)(?:{re.escape(ending)})?$", None, CellSource.PART)])


def is_heading(column: Column) -> bool:
    if column.is_list or column.first.source != CellSource.NODE or not (box := column.first.box):
        return False
    return not {box.tag, box.wrapper.tag}.isdisjoint(("h1", "h2", "h3"))


def addresses_in(columns: Sequence[Column]) -> Iterator[Column]:
    """Take an address over all its lines: after a line that names the place, or after a label within the text."""
    for column in columns:
        first, way = column.first, column.locators[0]
        if column.is_list or not first.box or "\n" not in first.box.text or way.pattern:
            continue
        if first.source == CellSource.NODE and first.text.count("\n") <= _MAX_LINES:
            name, _, rest = first.text.partition("\n")
            is_named = not any(map(str.isdigit, name)) and len(first.box.kids) == first.text.count("\n") + 1
            ends_with_link = first.box.kids[-1].core.tag == "a" if first.box.kids else False
            if (
                is_named
                and not ends_with_link
                and _is_address(rest)
                and (cut := column.matching(AFTER_FIRST_LINE, None, CellSource.PART))
            ):
                yield cut
        elif first.source == CellSource.RUNNING_TEXT and way.side == "after" and first.label.strength >= 0.9:
            whole = Column(
                {at: [replace(cell, text=cell.box.text)] for at, (cell,) in column.cells.items() if cell.box},
                [each._replace(side=None) for each in column.locators],
            )
            # Up to the next line that has a label of its own.
            cut = whole.matching(
                rf"{re.escape(way.label or '')}\s*[:：]\s*(.+(?:\n[^:：\n]+(?=\n|$)){{0,{_MAX_LINES - 1}}})"
            )
            if cut and any("\n" in text and _is_address(text) for text in cut.texts):
                yield cut


def _is_address(lines: str) -> bool:
    return is_address(lines.replace("\n", ", "))
