"""Columns cut from other columns: one part of a shared cell, or the items of a delimited list."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from gleanery.learn.align.outline import RUN
from gleanery.learn.columns.column import Cell, Cells, CellSource, Column, Label
from gleanery.recipe.cutting import split
from gleanery.values.glossary import glossary_of

_IN_LABELS = ("/", "／", "・")
_IN_TITLES = (" | ", "｜", " - ", " – ", " — ", ": ", " · ", " • ", " :: ")
_IN_LINES = (" | ", "｜", " · ", " • ", " / ", "／", "\n")
_IN_FACTS = (" - ", " – ", " — ", " @ ")
_IN_LISTS = ("\n", "、", ",", "，", "/", "／", "・", "|", ";", "·", "•")
_MEASURES = {"W": "width", "B": "width", "H": "height", "D": "depth", "T": "depth", "L": "length"}
_MEASURES_IN_ORDER = re.compile(r"\b[WBHDTL](?: ?[x×/] ?[WBHDTL]){1,2}\b")  # as in "Size (W x D x H)"
_WITH_BRACKETS = re.compile(r"([^(（]+?) ?[(（]([^()（）]+)[)）]")
_AROUND_A_BRACKET = (r"^[^(（]*[^(（ ]", r"[(（]([^()（）]+)[)）]")
_BEFORE_HEADINGS = frozenset("<＜[【〈《■")
_LONGEST_FACT = 80
_LONGEST_SHARED = 200
_LONGEST_ITEM = 40
_LONGEST_LIST = 6000


def parts_of(columns: Iterable[Column], *, lists: bool, language: str = "en") -> Iterator[Column]:
    for column in columns:
        first = column.first
        if column.trimmed or column.locators[0].pattern:
            continue
        if column.is_list or first.source == CellSource.URL or first.names in ("href", "src") or "://" in first.text:
            continue
        if len(first.text) <= _LONGEST_SHARED:
            yield from _positions(column)
        if lists and len(first.text) <= _LONGEST_LIST:
            yield from _items(column, language)


def _positions(column: Column) -> Iterator[Column]:
    first, texts = column.first, column.texts
    if order := _MEASURES_IN_ORDER.search(first.label.text):
        delimiter = max("x×X*", key=first.text.count)
        for position, letter in enumerate(order[0].replace(" ", "")[::2], 1):
            yield from _part(column, delimiter, position, first.label._replace(text=_MEASURES[letter]))
        return
    if (pair := _WITH_BRACKETS.fullmatch(first.label.text)) and all(map(_WITH_BRACKETS.fullmatch, texts)):
        for label, pattern in zip(pair.groups(), _AROUND_A_BRACKET, strict=True):  # as under "Rent (service charge)"
            yield from filter(None, [column.matching(pattern, first.label._replace(text=label), CellSource.PART)])
    for mark in _IN_LABELS:
        labels = [label.strip() for label in first.label.text.split(mark)]
        if 1 < len(labels) <= 4:
            delimiter = max(
                (*_IN_LABELS, "\n"), key=lambda mark: sum(len(split(text, mark)) == len(labels) for text in texts)
            )
            if any(delimiter in text for text in texts):
                for position, label in enumerate(labels, 1):
                    yield from _part(column, delimiter, position, first.label._replace(text=label))
                return
    is_title = first.names.endswith("title") or (first.box is not None and first.box.tag in ("title", "h1"))
    if not is_title and first.source not in (CellSource.NODE, CellSource.RUNNING_TEXT):
        return
    is_fact = len(first.text) <= _LONGEST_FACT and "\n" not in first.text
    # Beside a stronger mark, a comma is within one of the facts.
    is_by_commas = is_fact and first.label.strength >= 0.7 and not any(mark in first.text for mark in _IN_LINES)
    in_lines = _IN_LINES + _IN_FACTS * is_fact + (", ",) * is_by_commas
    for delimiter in _IN_TITLES if is_title else in_lines:
        if delimiter == "\n" and not (first.box and any(child.tag == "br" for child in first.box.children)):
            continue
        if 2 * sum(delimiter in text for text in texts) > len(texts):
            counts = {len(split(text, delimiter)) for text in texts}
            from_end = (-3, -2, -1) if len(counts) > 1 and max(counts) > 2 and not is_title else (-1,)
            for position in (*range(1, min(len(split(first.text, delimiter)), 4)), *from_end):
                yield from _part(column, delimiter, position, first.label if position == 1 else Label())


def _part(column: Column, delimiter: str, position: int, label: Label) -> Iterator[Column]:
    cells: Cells = {}
    for at, (cell,) in column.cells.items():
        parts = split(cell.text, delimiter)
        if abs(position) <= len(parts) and (part := parts[position - (position > 0)]):
            cells[at] = [replace(_cut(cell, part), label=label)]
    if cells:
        yield Column(cells, [way._replace(delimiter=delimiter, position=position) for way in column.locators])


def _items(column: Column, language: str) -> Iterator[Column]:
    box, conjunctions = column.first.box, _conjunctions_in(column.texts, language)
    if _are_inverted_names(column.texts):
        yield from _divided(column, " and ")
        return
    if conjunctions and not any(mark in text for text in column.texts for mark in _IN_LISTS):
        yield from _divided(column, (",", *conjunctions))
    # Lines that have labels are other facts.
    block = box.parent.text if box and box.tag == RUN and box.parent and ":" not in box.parent.text else ""
    for delimiter in _IN_LISTS:
        with_it = [text for text in column.texts if delimiter in text]
        if not with_it or 8 * len(with_it) < len(column.cells):
            continue
        if delimiter == "\n" and box and (box.leaves > 150 or box.node.select_one("li")):
            continue
        if delimiter != "\n" and (
            len(with_it[0]) > 25 * (with_it[0].count(delimiter) + 1) or with_it[0].count("\n") > 2
        ):
            continue
        if delimiter != "\n" and any(_is_within_each_line(delimiter, text) for text in (with_it[0], block)):
            continue
        for items in _divided(column, (delimiter, *conjunctions) if conjunctions and delimiter in ",;" else delimiter):
            yield _under_first_line(items) if delimiter == "\n" else items


def _are_inverted_names(texts: list[str]) -> bool:
    """As BibTeX has them, in any language: "Lee, Ann and Ek, Bo"."""
    names = [name for text in texts for name in text.split(" and ")]
    return len(names) > len(texts) and sum(name.count(",") == 1 for name in names) >= 0.9 * len(names)


def _under_first_line(lines: Column) -> Column:
    """A first line that all pages have, and that alone has a bracket or a square before it, is no item."""
    first, *others = {cells[0].text for cells in lines.cells.values()}
    marks = {cell.text[0] for cells in lines.cells.values() for cell in cells[1:]}
    if others or len(lines.cells) < 2 or len(first) > _LONGEST_ITEM or first[0] not in _BEFORE_HEADINGS - marks:
        return lines
    return lines.matching(f"^(?!{re.escape(first)}$)(.+)", Label(first, 0.9)) or lines


def _is_within_each_line(mark: str, text: str) -> bool:
    """Then the lines are the items, and dividing at the mark would join the end of one to the start of the next."""
    return "\n" in text and all(
        line.count(mark) == 1 and mark not in (line[:1], line[-1:]) for line in text.split("\n")
    )


def _divided(column: Column, delimiter: str | tuple[str, ...]) -> Iterator[Column]:
    cells = {
        at: parts
        for at, (cell,) in column.cells.items()
        if (parts := [_cut(cell, part) for part in split(cell.text, delimiter) if part])
    }
    if any(len(parts) > 1 for parts in cells.values()):
        column.has_items = True
        yield Column(cells, [way._replace(delimiter=delimiter) for way in column.locators], is_list=True)


def _conjunctions_in(texts: list[str], language: str) -> tuple[str, ...]:
    """Return the words that join these lists' last two items. One that also stands within other items is not such."""
    found = []
    for word in (f" {word} " for word in glossary_of(language).conjunctions.meanings if word not in ",+"):
        holding = [text for text in texts if word in text]
        if holding and all(_joins_last_items(word, text) for text in holding):
            lists = sum("," in text or word in text for text in texts)
            found += [word] * (2 * len(holding) >= lists)
    return tuple(found)


def _joins_last_items(word: str, text: str) -> bool:
    """With no comma, "Ann Lee and Bo Ek" is two names, but "Food and Drink" is one."""
    first, *others = text.split(word)
    if any("," in name or len(name) > _LONGEST_ITEM for name in others):
        return False
    return ("," in first and len(others) == 1) or all(
        " " in name and name[0].isupper() and len(name) <= _LONGEST_ITEM for name in (first, *others)
    )


def _cut(cell: Cell, part: str) -> Cell:
    source = CellSource.PART if cell.source == CellSource.NODE else cell.source
    return Cell(part, source, cell.box, cell.label, cell.names, cell.outer_names, cell.text)
