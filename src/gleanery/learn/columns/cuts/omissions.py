"""Columns without an element that stands within their values. Each is its original's `trimmed`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gleanery.learn.align.outline import HEADING_TAGS, RUN, Box
from gleanery.learn.columns.column import Cells, CellSource, Column
from gleanery.page import Page
from gleanery.recipe.cutting import cut
from gleanery.recipe.selecting import text_at

_LONGEST = 1000
_DEEPEST_MARK = 3
_LONGEST_BADGE = 12
_WITHIN_TEXT = frozenset({"i", "em", "sub", "sup"})
_BADGE_TAGS = frozenset({"span", "em", "i", "small", "mark", "font", "b", "strong"})
_MARK = re.compile(r"(?:(?:\[[^\[\]]{1,20}\]|\(?\d{1,3}\)?|[a-z]\b\)?|[*∗†‡§¶?✉]+)[ ,–-]*)+")
# Digits after a whole number are cents or a power, and after a unit a square or a cube.
_TAKES_A_MARK = re.compile(r"(?:(?<!sq)(?<!\d)[^\W\d_]{3}|[A-Z][a-z]|\d\.\d+|[^\w\s]|[^\x00-\u2fff]) ?$")


def without_footnotes(columns: Sequence[Column], pages: Sequence[Page]) -> Iterator[Column]:
    """Leave out `<sup>` where all that is raised in a column is footnote marks."""
    raised: dict[Box, list[bool]] = {}
    for column in columns:
        first = column.first
        if first.source > CellSource.RUNNING_TEXT or len(first.text) > _LONGEST:
            continue
        are_marks = [
            is_mark
            for cells in column.cells.values()
            for cell in cells
            if cell.box and cell.box.kids and len(cell.text) <= _LONGEST
            for is_mark in (
                raised[cell.box] if cell.box in raised else raised.setdefault(cell.box, _raised_in(cell.box))
            )
        ]
        if are_marks and all(are_marks):
            yield from _omitting("sup", column, pages)


def _raised_in(box: Box, depth: int = 0) -> list[bool]:
    """For each `<sup>` in the box, whether it is a footnote mark."""
    found, before = [], ""
    for kid in box.kids:
        if kid.tag == "sup":
            is_plain = kid.text[0].isalnum() and not kid.node.select_one("a")
            found.append(bool(_MARK.fullmatch(kid.text[:40]) and (not is_plain or _TAKES_A_MARK.search(before[-12:]))))
        elif kid.kids and depth < _DEEPEST_MARK:
            found += _raised_in(kid, depth + 1)
        before = kid.text if kid.tag != "sup" else before
    return found


def without_badges(columns: Sequence[Column], pages: Sequence[Page]) -> Iterator[Column]:
    """Leave out a word such as "New" that some headings or links have in an element of its own."""
    for column in columns:
        first = column.first
        if column.trimmed or column.is_list or first.source != CellSource.NODE or column.locators[0].pattern:
            continue
        boxes = [cells[0].box for cells in column.cells.values() if cells[0].box]
        if not (first.box and (first.box.is_link or first.box.wrapper.tag in ("h1", *HEADING_TAGS))):
            continue
        badges = [kid for box in boxes if len(box.kids) > 1 for kid in box.kids if kid.tag not in (RUN, "a")]
        texts, tags = Counter(badge.text for badge in badges), {badge.tag for badge in badges}
        is_mark = len(tags) == 1 and tags <= _BADGE_TAGS and all(badge.names for badge in badges)
        if is_mark and 2 * len(texts) <= len(badges) < len(boxes) and max(map(len, texts)) <= _LONGEST_BADGE:
            yield from _omitting(min(tags), column, pages)


def with_emphasis(columns: Sequence[Column], pages: Sequence[Page]) -> Iterator[Column]:
    """A loose text ends at a word in italics. Read all of its line instead, but for the element that stands by it."""
    lines = {it.first.box: it for it in reversed(columns) if it.first.source == CellSource.NODE and not it.is_list}
    for column in columns:
        run = column.first.box
        if not (run and run.tag == RUN and column.first.source == CellSource.NODE) or column.is_list or column.trimmed:
            continue
        line = lines.get(run.parent)
        if not line or not column.cells.keys() <= line.cells.keys():
            continue
        kids = [[kid.tag for kid in cell.box.kids if kid.tag != RUN] for cell, *_ in line.cells.values() if cell.box]
        beside, *others = {tuple(tag for tag in tags if tag not in _WITHIN_TEXT) for tags in kids}
        if not others and len(beside) == 1 and 0 < sum(len(tags) > 1 for tags in kids) < len(kids):
            column.trimmed = next(_omitting(beside[0], replace(line), pages), None)
            yield from filter(None, [column.trimmed])


def without_group_headings(columns: Sequence[Column]) -> Iterator[Column]:
    """In a list that is divided by line breaks, leave out the bold first line of each paragraph, such as "Sauce"."""
    for column in columns:
        if column.trimmed or not column.is_list or column.locators[0].delimiter != "\n" or column.locators[0].omit:
            continue
        boxes = {cell.box for cells in column.cells.values() for cell in cells if cell.box}
        bold = [pair for box in boxes for pair in _bold_in(box)]
        if len(tags := {box.tag for box, _ in bold}) != 1 or not all(heads for _, heads in bold):
            continue
        headings = {box.text for box, _ in bold}
        cells = {at: [cell for cell in on_page if cell.text not in headings] for at, on_page in column.cells.items()}
        # With one line under each, the bold lines are the items' names.
        if all(cells.values()) and len(bold) < len(_texts(cells)) < len(_texts(column.cells)):
            column.trimmed = Column(cells, [way._replace(omit=min(tags)) for way in column.locators], is_list=True)
            yield column.trimmed


def _bold_in(box: Box) -> Iterator[tuple[Box, bool]]:
    """Yield each bold element in the box, and whether it is the first of its parent's several lines."""
    if len(box.text) <= _LONGEST:
        for kid in box.kids:
            yield from [(kid, box.text.startswith(f"{kid.text}\n"))] if kid.tag in ("b", "strong") else _bold_in(kid)


def _omitting(tag: str, column: Column, pages: Sequence[Page]) -> Iterator[Column]:
    ways = [way._replace(omit=tag) for way in column.locators]
    rule = ways[0].as_rule()
    cells: Cells = {}
    for at, on_page in column.cells.items():
        for cell in on_page:
            texts = cut(rule, text_at(rule, cell.box.node, pages[at])) if cell.box and cell.box.kids else [cell.text]
            for text in texts:
                cells.setdefault(at, []).append(replace(cell, text=text))
    if cells and _texts(cells) != _texts(column.cells):
        column.trimmed = Column(cells, ways, column.is_list)
        yield column.trimmed


def _texts(cells: Cells) -> list[str]:
    return [cell.text for on_page in cells.values() for cell in on_page]
