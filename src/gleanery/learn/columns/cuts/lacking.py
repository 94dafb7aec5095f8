"""Lists without the items that the record lacks. Many sites list all features, and grey out or cross some."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from gleanery.learn.align.outline import Box
from gleanery.learn.columns.column import Cell, CellSource, Column
from gleanery.learn.meaning.language_files import language_words

_CROSSES = "✗✘✕✖❌×"
_UNCHECKED = "@type='checkbox' and not(@checked)"
_SHAPES = frozenset({"circle", "square", "fill", "o", "icon"})
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_LONGEST_ITEM = 80
_DEEPEST = 2


def without_lacking(columns: Sequence[Column]) -> Iterator[Column]:
    """Each is the `trimmed` of the whole list, and of the list of what is lacking.

    A mark counts only if some page has items with it and items without: a recipe has an empty checkbox for each.
    """
    lists = [c for c in columns if c.is_list and c.first.source == CellSource.NODE and not c.trimmed]
    marks = {cell: marks_of(cell.box) for column in lists for cells in column.cells.values() for cell in cells}
    owner: dict[Cell, Column] = {}
    for column in lists:
        counts = (Counter(mark for cell in cells for mark in marks[cell]) for cells in column.cells.values())
        pages = zip(counts, column.cells.values(), strict=True)
        mark = next((mark for count, cells in pages for mark in sorted(count) if count[mark] < len(cells)), None)
        if mark is None or not column.first.box:
            continue
        kept = {at: [cell for cell in cells if mark not in marks[cell]] for at, cells in column.cells.items()}
        test = f"[not(ancestor-or-self::{column.first.box.wrapper.tag}[1]/descendant-or-self::*[{mark}])]"
        ways = [way._replace(xpath=f"({way.xpath}){test}") for way in column.locators]
        column.trimmed = Column({at: cells for at, cells in kept.items() if cells}, ways, is_list=True)
        owner |= {cell: column.trimmed for cells in column.cells.values() for cell in cells if mark in marks[cell]}
        yield column.trimmed
    for column in lists:
        if not column.trimmed and all(cell in owner for cells in column.cells.values() for cell in cells):
            column.trimmed = owner[column.first]


def marks_of(item: Box | None) -> set[str]:
    """Return an XPath test for each sign that the record lacks this item."""
    if not item or len(item.text) > _LONGEST_ITEM or not item.wrapper.tag.isalnum():
        return set()
    marks = {f"starts-with(normalize-space(),'{item.text[0]}')"} if item.text[0] in _CROSSES else set()
    for box in _boxes_in(item.wrapper, _DEEPEST):
        if box.attributes.get("type") == "checkbox" and "checked" not in box.attributes:
            marks.add(_UNCHECKED)
        names = box.attributes.get("class", "").split()
        marks.update(f"has-class('{name}')" for name in names if is_a_mark(name, "lacking"))
    return marks


def is_a_mark(name: str, kind: str) -> bool:
    """Whether a class ends in a word of that kind: `no-margin` is about the layout. An icon's shape may follow it."""
    # Not `words_of`, for which the icon `times` is the `time` that a step takes.
    words = [word for word in map(str.lower, _WORD.findall(name)) if word not in _SHAPES]
    return name.replace("-", "_").isidentifier() and bool(words) and words[-1] in language_words("words")[kind]


def _boxes_in(box: Box, depth: int) -> Iterator[Box]:
    yield box
    for child in box.children if depth else ():
        yield from _boxes_in(child, depth - 1)
