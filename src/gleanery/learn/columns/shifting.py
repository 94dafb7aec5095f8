"""Where facts come and go, the second row is the area on one page and the floor on the next. That is no column."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, combinations, product

from gleanery.learn.align.outline import Box
from gleanery.learn.columns.column import Cell, CellSource, Column, Robustness
from gleanery.learn.columns.labels import is_known_label
from gleanery.learn.columns.nodes import Nodes
from gleanery.learn.vocabulary import Vocabulary

_LIKELY, _CLEAR = 0.7, 0.9  # strengths of a label
_NAMED = 0.6
_LONGEST_LINE = 120
_DIGIT = re.compile(r"\d")
_UNITS = re.compile(r"\d[\d.,]*\+? ?([^\W\d_]{1,3})?")  # the start of the word, so that a plural is the same


class _Facts:
    """The values of a sample that have a clear label, or an icon."""

    def __init__(self, columns: Sequence[Column], sample: Sequence[Nodes], vocabulary: Vocabulary) -> None:
        self._by_text: dict[tuple[int, str], list[tuple[Box, str]]] = defaultdict(list)
        self._pages: dict[str, set[int]] = defaultdict(set)
        for column in (column for column in columns if _is_held_by_its_label(column, vocabulary)):
            for at, (cell, *_) in column.cells.items():
                is_own_line = cell.source == CellSource.RUNNING_TEXT and cell.whole.endswith(cell.text)
                for text in (cell.text, *[cell.whole] * is_own_line):
                    self._note(at, text, cell.box, cell.label.text)
                if cell.box and (row := cell.box.wrapper.parent) and len(row.kids) == 2:
                    self._note(at, row.text, row, cell.label.text)
        for at, nodes in enumerate(sample):
            short = (box.text for box in nodes.outline.boxes if not box.kids and len(box.text) <= _LONGEST_LINE)
            for unit in (unit for text in short for unit in _UNITS.findall(text)):
                self._pages[unit.casefold()].add(at)
            for value, way, _ in (each for each in nodes.captions if not each.label.text):
                self._note(at, value.text, value, way.xpath or "")
            for pairing in (each for each in nodes.pairings if at in self._pages.get(each.label.text, ())):
                self._note(at, pairing.label_box.text, pairing.label_box, f"the label {pairing.label.text}")

    def _note(self, at: int, text: str, box: Box | None, label: str) -> None:
        if box:
            self._by_text[at, text].append((box, label))
            self._pages[label].add(at)

    def labels_of(self, at: int, cell: Cell) -> frozenset[str]:
        own, found = cell.box, self._by_text.get((at, cell.text), ())
        return frozenset(label for box, label in found if own and box.order < own.end and own.order < box.end)

    def first_of(self, at: int, cell: Cell) -> frozenset[str]:
        """Return the labels of the cell's first number: its unit, or else what marks its node."""
        if unit := _unit_in(cell.text):
            return frozenset([unit])
        box = cell.box if cell.source == CellSource.NODE else None
        while box and box.kids:
            box = next((kid for kid in box.kids if _DIGIT.search(kid.text)), None)
        return self.labels_of(at, replace(cell, text=box.text, box=box)) if box else frozenset()

    def are_mixed(self, by_cell: set[frozenset[str]]) -> bool:
        """Two labels that never share a page may be two words for one fact."""
        pairs = (product(one, other) for one, other in combinations(by_cell, 2) if one.isdisjoint(other))
        return any(self._pages[mine] & self._pages[theirs] for mine, theirs in chain.from_iterable(pairs))


def without_shifting(columns: list[Column], sample: Sequence[Nodes], vocabulary: Vocabulary) -> list[Column]:
    """Leave out each column that no label or telling name holds, and whose cells are different labelled facts."""
    facts, kept = _Facts(columns, sample, vocabulary), []
    for column in columns:
        if _is_by_position(column, vocabulary):
            firsts = [(at, cells[0]) for at, cells in column.cells.items()]
            if facts.are_mixed({facts.labels_of(*first) for first in firsts}):
                continue
            has_number = _DIGIT.search(column.first.text, 0, _LONGEST_LINE) is not None
            column.opens_variously = has_number and facts.are_mixed({facts.first_of(*first) for first in firsts})
        kept.append(column)
    return kept


def _is_by_position(column: Column, vocabulary: Vocabulary) -> bool:
    box, way = column.first.box, column.locators[0]
    if column.is_list or not box:
        return False
    is_named = way.hold <= Robustness.SCOPED_NAME and vocabulary.of_names(box.names)[0].max() >= _NAMED
    return bool(way.position) or not (is_named or way.hold <= Robustness.SCOPED_LABEL)


def _is_held_by_its_label(column: Column, vocabulary: Vocabulary) -> bool:
    way, label = column.locators[0], column.first.label
    is_held = way.hold <= Robustness.STEADY_TEXT and bool(way.label) and not (way.position or column.is_list)
    if not is_held or label.strength < _LIKELY or len({cells[0].label.text for cells in column.cells.values()}) > 1:
        return False
    # The heading of a related record is as steady as a label.
    return label.strength >= _CLEAR or is_known_label(label.text, vocabulary) or vocabulary.knows(label.text)


def _unit_in(text: str) -> str:
    found = _UNITS.search(text, 0, _LONGEST_LINE)
    return (found[1] or "").casefold() if found else ""
