"""Labels the parts of a text by its form: the city in an address, the currency of a price, a map link's latitude."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from gleanery.learn.columns.column import Cell, CellSource, Column, Label
from gleanery.learn.columns.cuts.spans import is_heading
from gleanery.learn.meaning.sorts import sorts, sorts_of
from gleanery.learn.vocabulary import Vocabulary, meanings_of

_NAMED = 0.8
_CLEAR, _BY_FORM = 0.7, 0.9  # strengths of a label
_MOST, _LIKELY = 0.7, 0.5
_LONGEST_TEXT = 150
_NAMED_GROUP = re.compile(r"\(\?P<(\w+)>")


class Form(NamedTuple):
    regex: re.Pattern[str]
    within: str
    last_is: str | None
    under: str | None

    def is_in(self, text: str) -> bool:
        found = self.regex.search(text)
        if not (found and self.last_is):
            return bool(found)
        return bool(sorts_of(found[self.regex.groups])[sorts().index(self.last_is)] > _LIKELY)

    def pattern_for(self, part: str) -> str:
        """Return the pattern in which this part is the only group, as a rule needs it."""
        return _NAMED_GROUP.sub(lambda group: "(" if group[1] == part else "(?:", self.regex.pattern)


Wanted = dict[Form, dict[str, str]]
"""For each form, the parts that some field is named like, with the label that it is like."""


@cache
def _forms() -> list[Form]:
    entries = tomllib.loads(Path(__file__).with_name("forms.toml").read_text(encoding="utf-8"))["forms"]
    return [
        Form(re.compile(entry["pattern"]), entry.get("within", "text"), entry.get("last_is"), entry.get("under"))
        for entry in entries
    ]


def wanted_parts(vocabulary: Vocabulary) -> Wanted:
    wanted: Wanted = {}
    for form in _forms():
        for part in form.regex.groupindex:
            label = max((name.replace("_", " ") for name in part.split("__")), key=vocabulary.strongest)
            if vocabulary.strongest(label) >= _NAMED:
                wanted.setdefault(form, {})[part] = label
    return wanted


def parts_by_form(columns: Sequence[Column], wanted: Wanted, vocabulary: Vocabulary) -> Iterator[Column]:
    """Cut each part out of the columns that mostly have its form, unless the pages give that field by itself."""
    cuts: dict[tuple[Column, str], Column] = {}
    for form, parts in wanted.items():
        for column in (column for column in columns if _has_form(column, form)):
            for part, label in parts.items():
                if cut := column.matching(form.pattern_for(part), Label(label, _BY_FORM), CellSource.PART):
                    cuts.setdefault((column, label), _as_text(cut))
    rivals = {label: _named_like(label, columns, vocabulary) for label in {label for _, label in cuts}}
    for (_, label), cut in cuts.items():
        # What all pages have alike, such as the site's own city, is no rival for a part that varies.
        if not any(_varies(rival) or not _varies(cut) for rival in rivals[label]):
            yield cut


def _named_like(label: str, columns: Sequence[Column], vocabulary: Vocabulary) -> list[Column]:
    """Return the columns that a clear label or a key names for the same field."""
    field = vocabulary.of_label(label)[0].argmax()

    def is_named(cell: Cell) -> bool:
        is_labelled = cell.label.strength >= _CLEAR and vocabulary.of_label(cell.label.text)[0, field] >= _NAMED
        return bool(is_labelled or vocabulary.of_names(cell.names)[0, field] >= _NAMED)

    return [column for column in columns if is_named(column.first)]


def _varies(column: Column) -> bool:
    return len(set(column.texts)) > 1


def _has_form(column: Column, form: Form) -> bool:
    first = column.first
    if column.is_list or column.locators[0].pattern or (form.within == "link") != (first.names in ("href", "src")):
        return False
    if form.within != "link" and (len(first.text) > _LONGEST_TEXT or first.source > CellSource.RUNNING_TEXT):
        return False
    if form.within == "heading" and not is_heading(column):
        return False
    if form.under and form.under not in meanings_of(first.label.text):
        return False
    misses = (text for text in column.texts if not form.is_in(text))
    is_usual = next(islice(misses, int((1 - _MOST) * len(column.cells)), None), None) is None
    return is_usual and not _is_in_a_part(first, form)


def _is_in_a_part(cell: Cell, form: Form) -> bool:
    """A smaller node has all of the form, and is a column too."""
    found = form.regex.search(cell.text) if cell.source == CellSource.NODE else None
    return bool(found and cell.box and any(found[0].strip(":,·|• ") in kid.text for kid in cell.box.kids))


def _as_text(part: Column) -> Column:
    """A part of a link's address is no link."""
    for cells in part.cells.values():
        cells[0].names = ""
    return part
