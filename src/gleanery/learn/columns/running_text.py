"""Columns of values that share a line with their label: "Beds: 3", "3 beds", "Built in 1889"."""

import re
from collections.abc import Iterator

from gleanery.learn.align.outline import RUN, Box, Outline
from gleanery.learn.columns.column import Cell, CellSource, ColumnBuilder, Label, Locator, Robustness
from gleanery.learn.columns.labels import REST_OF_NAME
from gleanery.learn.columns.line_labels import LONGEST_LINE, Side, labels_in_lines
from gleanery.learn.vocabulary import Vocabulary
from gleanery.page.text import INLINE_TAGS
from gleanery.recipe.cutting import beside, matched

_NAMED = 0.8
_LONGEST_BLOCK = 6000
_LARGEST_BLOCK = 60  # texts
_MOST_BESIDE_A_LABEL = 3  # boxes: the label, its value and a unit
_LONGEST_ENDING = 2  # letters, as of a plural
_AFTER_VALUE = re.compile(
    r"(?<=[^\W\d_]) ?([(（]((?:[^\W\d_][^\d()（）:\n]{2}|[^\x00-\u2fff])[^\d()（）:\n]{0,22})[)）])"
)
_IN_BRACKETS_AFTER = 0.8  # a label's strength
_PATH = r"^\.\w+/(\S*[\w)])"


def gather_running_text(outline: Outline, at: int, vocabulary: Vocabulary, gathering: ColumnBuilder) -> None:
    taken: dict[Box, set[tuple[str, Side, str]]] = {}
    found: list[tuple[Locator, Cell]] = []
    for box in reversed(outline.boxes):
        if box.tag == RUN or not 3 < len(box.text) <= _LONGEST_BLOCK:
            continue
        # A line belongs to the innermost box that has it, which alone knows whether it is hidden or in a menu.
        mine = taken[box] = set().union(*(taken.get(kid, ()) for kid in box.kids))
        if box.core is not box or not _has_own_lines(box):
            continue
        for label, side, strength, line in labels_in_lines(_own_text(box), vocabulary):
            if strength < 1 and side == "after" and _starts_a_longer_label(label, box):
                continue
            value, pattern = beside(box.text, label, side), None
            if side == "after" and f"{label}{value}" in line and value[:1] == "." and value[1:2].isalpha():
                # The label is a link's host, as in doi.org/10.1000/182, and the path is the value.
                value = matched(pattern := _PATH, value)
            # After a word in mid-sentence, only a name or a number is a value.
            is_value = strength == 1 or not (REST_OF_NAME.match(value) if strength > 0.2 else value[:1].islower())
            if value and is_value and (label, side, value) not in mine:
                mine.add((label, side, value))
                cell = Cell(value, CellSource.RUNNING_TEXT, box, Label(label, strength, side == "before"), whole=line)
                found.append(
                    (
                        Locator(
                            Robustness.SCOPED_LABEL if strength > 0.2 else Robustness.NEIGHBOUR,
                            _way_to(box),
                            label,
                            side,
                            pattern=pattern,
                        ),
                        cell,
                    )
                )
        found += _before_brackets(box, vocabulary) if "(" in box.text or "（" in box.text else []
    for locator, cell in reversed(found):
        gathering.add(locator, at, cell)


def _before_brackets(box: Box, vocabulary: Vocabulary) -> Iterator[tuple[Locator, Cell]]:
    """Yield the names that have their label after them, as in `Ann Lee (Director)`."""
    for bracketed, label in _AFTER_VALUE.findall(box.text[:LONGEST_LINE]):
        pattern = rf"(\w[^\n,、;:：()（）]*?) ?{re.escape(bracketed)}"
        if vocabulary.strongest(label) >= _NAMED and (value := matched(pattern, box.text)):
            cell = Cell(value, CellSource.RUNNING_TEXT, box, Label(label, _IN_BRACKETS_AFTER), whole=box.text)
            yield Locator(Robustness.SCOPED_LABEL, _way_to(box), bracketed, pattern=pattern), cell


def _way_to(box: Box) -> str:
    return box.path if box.is_anchor or not box.parent else f"{box.shape}[contains(.,$label)]"


def _starts_a_longer_label(word: str, box: Box) -> bool:
    """In `<b>Light level</b> <i>Low</i>`, what follows "Light" is no value."""
    if not 2 <= len(box.kids) <= _MOST_BESIDE_A_LABEL or (first := box.kids[0]).tag == RUN:
        return False
    _, found, rest = first.text.partition(word)
    return bool(found) and sum(map(str.isalpha, rest)) > _LONGEST_ENDING


def _has_own_lines(box: Box) -> bool:
    return not box.kids or any(kid.tag == RUN or kid.tag in INLINE_TAGS for kid in box.kids)


def _own_text(box: Box) -> str:
    """A large block's inner blocks are left out: a rule for all of it would find their labels in other records too."""
    if box.leaves <= _LARGEST_BLOCK:
        return box.text
    inner = {line for kid in box.kids if kid.tag != RUN and "\n" in kid.text for line in kid.text.split("\n")}
    return "\n".join(line for line in box.text.split("\n") if line not in inner)
