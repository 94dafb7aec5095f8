"""Columns of values that share a line with their label: "Beds: 3", "3 beds", "Built in 1889"."""

import re
from collections.abc import Iterator
from typing import Literal

from gleanery import values
from gleanery.learn.align.outline import RUN, Box, Outline
from gleanery.learn.columns.column import Cell, CellSource, ColumnBuilder, Label, Locator, Robustness
from gleanery.learn.columns.labels import EXACT_LABEL, REST_OF_NAME, is_known_label
from gleanery.learn.meaning.glossary import is_usual_label
from gleanery.learn.vocabulary import Vocabulary, words_of
from gleanery.page.text import INLINE_TAGS
from gleanery.recipe.cutting import AFTER_LABEL, beside, matched

Side = Literal["after", "before"]

_NAMED = 0.8
_LONGEST_BARE_VALUE = 40
_LONGEST_LINE = 300
_LONGEST_BLOCK = 6000
_LARGEST_BLOCK = 60  # texts
_MOST_BESIDE_A_LABEL = 3  # boxes: the label, its value and a unit
_LONGEST_ENDING = 2  # letters, as of a plural
_BEFORE_COLON = re.compile(
    r"(?:^|[|｜·•〈【(] ?|(?<=\d) |[,;.、] )([^\W\d_][^:：|｜·•〈【]{0,34}?)"
    r" ?(?:(?<!\d)：|：(?!\d\d)|:(?!\d\d(?:[ap]m)?\b|//))"
)
_IN_BRACKETS = re.compile(r"(?:^[\[［〔]|【)([^\W\d_][^:：【】\]］〕]{0,24})[】\]］〕](?= ?[^\s【])")
_AFTER_LABEL = re.compile(AFTER_LABEL)
_AFTER_VALUE = re.compile(r"(?<=[^\W\d_]) ?\(([^\W\d_][^\d():\n]{2,24})\)")
_IN_BRACKETS_AFTER = 0.8  # a label's strength
_AFTER_NAME = re.compile(r", \D| → ")
_BULLETS = "■□●○◆◇▼▶★☆・•*- "
_AFTER_NUMBER = re.compile(r"\d ?([A-Za-z]{3,14})\b")
_BEFORE_CODE = re.compile(r"([^\W\d_][^\d:：]{1,28}?) [\w./-]*\d{3}[\w./-]*")
_PATH = r"^\.\w+/(\S*[\w)])"
_DIGIT = re.compile(r"\d")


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
        for label, side, strength, line in _labels_in(_own_text(box), vocabulary):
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
        found += _before_brackets(box, vocabulary) if "(" in box.text else []
    for locator, cell in reversed(found):
        gathering.add(locator, at, cell)


def _before_brackets(box: Box, vocabulary: Vocabulary) -> Iterator[tuple[Locator, Cell]]:
    """Yield the names that have their label after them, as in `Ann Lee (Director)`."""
    for label in _AFTER_VALUE.findall(box.text[:_LONGEST_LINE]):
        pattern = rf"([^\n,;:()]+?) ?\({re.escape(label)}\)"
        if vocabulary.strongest(label) >= _NAMED and (value := matched(pattern, box.text).strip()):
            cell = Cell(value, CellSource.RUNNING_TEXT, box, Label(label, _IN_BRACKETS_AFTER), whole=box.text)
            yield Locator(Robustness.SCOPED_LABEL, _way_to(box), f"({label})", pattern=f" *{pattern}"), cell


def _way_to(box: Box) -> str:
    return box.path if box.is_anchor or not box.parent else f"{box.shape}[contains(.,$label)]"


def _starts_a_longer_label(word: str, box: Box) -> bool:
    """In `<b>Light level</b> <i>Low</i>`, what follows "Light" is no value."""
    if not 2 <= len(box.kids) <= _MOST_BESIDE_A_LABEL or (first := box.kids[0]).tag == RUN:
        return False
    _, found, rest = first.text.partition(word)
    return bool(found) and sum(map(str.isalpha, rest)) > _LONGEST_ENDING


def _is_a_date(line: str) -> bool:
    """In "April 2015", the month is no label."""
    date = values.find("date", line)
    return date is not None and date.start == 0


def _has_own_lines(box: Box) -> bool:
    return not box.kids or any(kid.tag == RUN or kid.tag in INLINE_TAGS for kid in box.kids)


def _own_text(box: Box) -> str:
    """A large block's inner blocks are left out: a rule for all of it would find their labels in other records too."""
    if box.leaves <= _LARGEST_BLOCK:
        return box.text
    inner = {line for kid in box.kids if kid.tag != RUN and "\n" in kid.text for line in kid.text.split("\n")}
    return "\n".join(line for line in box.text.split("\n") if line not in inner)


def _ends_another_label(label: str, line: str, vocabulary: Vocabulary) -> bool:
    """A charge may be the price, but the service charge is not."""
    whole = " ".join([*line.partition(label)[0].split()[-1:], label])
    return (
        whole != label
        and whole[0].isalpha()
        and is_usual_label(words_of(whole))
        and vocabulary.strongest(whole) < _NAMED
    )


def _leads_a_value(label: str, line: str, vocabulary: Vocabulary) -> bool:
    """Whether the line is a field's very label, a space and a name or a number."""
    value = line.removeprefix(f"{label} ")
    is_short = len(value) < min(len(line), _LONGEST_BARE_VALUE)
    return is_short and not value[0].islower() and ":" not in value and vocabulary.strongest(label) >= EXACT_LABEL


def _is_set_off(label: str, line: str, *, is_among_labels: bool) -> bool:
    """Whether marks show the word to be a label: `Size - M`, `■Size M`, or `Colour: red Size: M`."""
    before, _, after = line.partition(label)
    if before.strip(_BULLETS):
        is_further = is_among_labels and before[-1] == " " and not label[0].islower() and after[:1] in (":", "：")
        return is_further or after.startswith(" = ")
    return bool(_AFTER_LABEL.match(after)) or (before[:1] in tuple("■□●◆◇▼") and after[:1] == " ")


def _labels_in(text: str, vocabulary: Vocabulary) -> Iterator[tuple[str, Side, float, str]]:
    lines = [(line, vocabulary.labels_in(line)) for line in text.split("\n") if len(line) <= _LONGEST_LINE]
    leading = {label for line, labels in lines for label in labels if _leads_a_value(label, line, vocabulary)}
    for line, labels in lines:
        marked = [label.strip() for label in _BEFORE_COLON.findall(line)] if ":" in line or "：" in line else []
        # A title may start with 【New】.
        marked += [label for label in _IN_BRACKETS.findall(line) if is_known_label(label, vocabulary)]
        for label in marked:
            yield label, "after", 1.0, line
        has_digit = _DIGIT.search(line)
        for label in labels:
            if any(label in longer for longer in marked) or _ends_another_label(label, line, vocabulary):
                continue
            is_one_of_several = len(leading) > 1 and _leads_a_value(label, line, vocabulary)
            is_set_off = _is_set_off(label, line, is_among_labels=bool(marked))
            if is_one_of_several or (is_set_off and vocabulary.strongest(label) >= _NAMED):
                yield label, "after", 1.0, line
                continue
            leads = line.startswith(label)
            ends_a_name = not leads and _AFTER_NAME.match(line.partition(label)[2])  # as in "Oak Street, Leeds"
            if (leads or has_digit or len(line) < 60) and not ends_a_name:
                yield label, "after", 0.5 if leads else 0.2, line
            if has_digit and not leads:
                # One rule must read "1 bath" and "2 baths".
                single = label[:-1] if label[-1] in "sS" and vocabulary.strongest(label[:-1]) >= _NAMED else label
                yield single, "before", 0.5 if line.rstrip(".").endswith(label) else 0.2, line
        for unit in _AFTER_NUMBER.findall(line) if has_digit else ():
            if unit not in labels and vocabulary.labels_in(f"{unit}s") == [f"{unit}s"]:  # the known word is a plural
                yield unit, "before", 0.5 if line.rstrip(".").endswith(unit) else 0.2, line
        if has_digit and not marked and (code := _BEFORE_CODE.fullmatch(line)) and not _is_a_date(line):
            yield code[1].strip(), "after", 0.4, line
