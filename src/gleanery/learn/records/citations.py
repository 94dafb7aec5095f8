"""Columns cut from citations, whose form says which part is the title as a label would."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from gleanery.learn.columns import CellSource, Column
from gleanery.learn.columns.column import Label
from gleanery.learn.meaning.sorts import sorts, sorts_of

_QUOTED = r"[“\"„«「『] ?([^“”\"„«»「」『』]{8,}?)[,.]? ?[”\"“»」』]"
_SENTENCE = r"(?:.*?[^\W\d][^\W\dA-Z])"  # an initial's full stop ends none
_NAMES = rf"^({_SENTENCE})\. .+?[.?] ."
_AFTER_NAMES = rf"^{_SENTENCE}\. (?:\(?\d{{4}}\)?\. )?(.+?\??)(?:\. |(?<=\?) |\.$)"
_TITLE = Label("title", 0.9)
_LONGEST, _MOST = 700, 0.7


def titles_in(columns: Sequence[Column]) -> Iterator[Column]:
    """Cut out what most blocks have in quotation marks, or as the sentence after a row of people's names."""
    for column in columns:
        first, way = column.first, column.locators[0]
        if column.is_list or first.source != CellSource.NODE or way.pattern or way.joined:
            continue
        if max(map(len, column.texts)) > _LONGEST or any("\n" in text for text in column.texts[:3]):
            continue
        if titles := _on_most(column, _QUOTED) or (_starts_with_names(column) and _on_most(column, _AFTER_NAMES)):
            yield titles


def _on_most(column: Column, pattern: str) -> Column | None:
    cut = column.matching(pattern, _TITLE, CellSource.PART)
    return cut if cut and len(set(cut.texts)) > max(2, _MOST * len(column.cells)) else None


def _starts_with_names(column: Column) -> bool:
    names, person = column.matching(_NAMES), sorts().index("person")
    if not names or len(names.cells) < _MOST * len(column.cells):
        return False
    return fmean(float(sorts_of(text.partition(",")[0])[person]) for text in names.texts) > 0.5
