"""A column is one place followed across pages. Its cells are what that place holds on each."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Literal, NamedTuple

from gleanery.learn.align.outline import Box
from gleanery.recipe import Rule
from gleanery.recipe.cutting import matched
from gleanery.schema import Field


class CellSource(IntEnum):
    NODE = 0
    RUNNING_TEXT = 1
    PART = 2
    ATTRIBUTE = 3
    META = 4
    JSON_LD = 5
    SCRIPT = 6
    URL = 7


class Robustness(IntEnum):
    """What a rule holds on to. The lower, the likelier it is to outlast changes to the page."""

    LABEL = 0
    SCOPED_LABEL = 1
    NAME = 2
    STEADY_TEXT = 3
    """Words that stand before it on many pages, and so may be its label."""
    SCOPED_NAME = 4
    NEIGHBOUR = 5
    INDEX = 6


class Locator(NamedTuple):
    """A rule's way to a column. A tuple, because a sample has a hundred thousand."""

    hold: Robustness
    xpath: str | None = None
    label: str | None = None
    side: Literal["after", "before"] | None = None
    delimiter: str | tuple[str, ...] | None = None
    position: int | None = None
    pattern: str | None = None
    data: str | None = None
    url: str | None = None
    joined: bool = False
    picture: bool = False
    omit: str | None = None

    def as_rule(self) -> Rule:
        return Rule(**{key: value for key, value in self._asdict().items() if key != "hold"})


class Label(NamedTuple):
    text: str = ""
    strength: float = 0.0
    """How sure the markup makes it that this is a label, from 0 to 1."""
    follows: bool = False
    """It stands after its value."""


NO_LABEL = Label()


@dataclass(slots=True, eq=False)
class Cell:
    text: str
    source: CellSource
    box: Box | None = None
    label: Label = NO_LABEL
    names: str = ""
    """What the page's code calls it, where that is not its element's names: an attribute or a key."""
    outer_names: str = ""
    whole: str = ""
    """The text that it was cut from, if it was."""


Cells = dict[int, list[Cell]]
"""For each outline that has the column, by its place in the sample."""


@dataclass(slots=True, eq=False)
class Column:
    cells: Cells
    locators: list[Locator]
    """All the ways to it that were seen, best first."""
    is_list: bool = False
    has_items: bool = False
    """Its text divides into a list, which is another column."""
    shown_for: set[str] | None = None
    """If it is a column only because of an example: the fields whose examples it has. No other field may take it."""
    trimmed: Column | None = None
    """The same column without what is no part of any value, such as footnote marks."""
    opens_variously: bool = False
    """Its first number is that of one fact here and of another there, as in "3 beds · 2 baths" and "2 baths"."""
    first: Cell = field(init=False)

    def __post_init__(self) -> None:
        self.first = next(iter(self.cells.values()))[0]

    @property
    def texts(self) -> list[str]:
        """The first on each page."""
        return [cells[0].text for cells in self.cells.values()]

    def is_open_to(self, field: Field) -> bool:
        is_another_count = self.opens_variously and field.type in ("integer", "number") and not field.pattern
        return not is_another_count and (self.shown_for is None or field.name in self.shown_for)

    def matching(self, pattern: str, label: Label | None = None, source: CellSource | None = None) -> Column | None:
        """Return the column of what a pattern finds in this one, if it finds anything."""
        cells: Cells = {}
        for at, on_page in self.cells.items():
            for cell in on_page:
                if part := matched(pattern, cell.text):
                    cut = replace(cell, text=part, label=label or cell.label, whole=cell.whole or cell.text)
                    cut.source = source if source and cell.source == CellSource.NODE else cell.source
                    cells.setdefault(at, []).append(cut)
        return Column(cells, [way._replace(pattern=pattern) for way in self.locators], self.is_list) if cells else None


class ColumnBuilder:
    """Collects cells under their locators, and makes one column of the locators that reach the same cells."""

    def __init__(self) -> None:
        self._single: dict[Locator, Cells] = {}
        self._lists: dict[Locator, Cells] = {}

    def add(self, locator: Locator, at: int, cell: Cell) -> None:
        """Only a page's first cell counts, as when the rule is applied."""
        if (cells := self._single.get(locator)) is None:
            self._single[locator] = {at: [cell]}
        elif at not in cells:
            cells[at] = [cell]

    def add_item(self, locator: Locator, at: int, cell: Cell) -> None:
        self._lists.setdefault(locator, {}).setdefault(at, []).append(cell)

    def columns(self) -> list[Column]:
        merged: dict[object, Column] = {}
        for found in (self._single, self._lists):
            for locator, cells in found.items():
                items = tuple(cell for on_page in cells.values() for cell in on_page)
                if found is self._lists and len(items) == len(cells):
                    continue
                key = (
                    tuple(cells),
                    items if items[0].source == CellSource.NODE else tuple((c.box, c.text, c.names) for c in items),
                )
                if key not in merged:
                    merged[key] = Column(cells, [], is_list=found is self._lists)
                merged[key].locators.append(locator)
        for column in merged.values():
            column.locators.sort(key=lambda locator: (locator.hold, len(locator.xpath or "")))
        return list(merged.values())
