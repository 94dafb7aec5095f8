"""Lists without the items that the record lacks. Many sites list all features, and grey out or cross some."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from gleanery.learn.align.outline import Box
from gleanery.learn.columns.column import Cell, CellSource, Column
from gleanery.learn.meaning.language_files import language_words
from gleanery.learn.vocabulary import words_of

_CROSSES = "✗✘✕✖❌×"
_UNCHECKED = "@type='checkbox' and not(@checked)"
_LONGEST_ITEM = 80
_DEEPEST = 2


def without_lacking(columns: Sequence[Column]) -> Iterator[Column]:
    """Each is the `trimmed` of the whole list, and of the list of what is lacking.

    A mark counts only if some page has items with it and items without: a recipe has an empty checkbox for each.
    """
    lists = [c for c in columns if c.is_list and c.first.source == CellSource.NODE and not c.trimmed]
    marks = {cell: _marks_of(cell) for column in lists for cells in column.cells.values() for cell in cells}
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


def _marks_of(cell: Cell) -> set[str]:
    """Return an XPath test for each sign that the record lacks this item."""
    if not cell.box or len(cell.text) > _LONGEST_ITEM or not cell.box.wrapper.tag.isalnum():
        return set()
    marks = {f"starts-with(normalize-space(),'{cell.text[0]}')"} if cell.text[0] in _CROSSES else set()
    for box in _boxes_in(cell.box.wrapper, _DEEPEST):
        if box.attributes.get("type") == "checkbox" and "checked" not in box.attributes:
            marks.add(_UNCHECKED)
        marks.update(f"has-class('{name}')" for name in box.attributes.get("class", "").split() if _denies(name))
    return marks


def _denies(name: str) -> bool:
    """Only as the last word: `no-margin` is about the layout."""
    words = words_of(name)
    return name.replace("-", "_").isidentifier() and bool(words) and words[-1] in _lacking_words()


@cache
def _lacking_words() -> set[str]:
    return {word for listed in language_words("words")["lacking"] for word in words_of(listed)}


def _boxes_in(box: Box, depth: int) -> Iterator[Box]:
    yield box
    for child in box.children if depth else ():
        yield from _boxes_in(child, depth - 1)
