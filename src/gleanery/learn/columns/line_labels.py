"""Finds the labels within lines of text."""

import re
from collections.abc import Iterator
from typing import Literal

from gleanery import values
from gleanery.learn.columns.labels import is_known_label
from gleanery.learn.meaning.glossary import is_usual_label
from gleanery.learn.vocabulary import EXACT, Vocabulary, words_of
from gleanery.recipe.cutting import AFTER_LABEL

Side = Literal["after", "before"]

_NAMED = 0.8
LONGEST_LINE = 300
_LONGEST_BARE_VALUE = 40
_BEFORE_COLON = re.compile(
    r"(?:^|[|｜·•〈【(] ?|(?<=\d) |[,;.、] )([^\W\d_][^:：|｜·•〈【]{0,34}?)"
    r" ?(?:(?<!\d)：|：(?!\d\d)|:(?!\d\d(?:[ap]m)?\b|//))"
)
_IN_BRACKETS = re.compile(r"(?:^[\[［〔]|【)([^\W\d_][^:：【】\]］〕]{0,24})[】\]］〕](?= ?[^\s【])")
_AFTER_LABEL = re.compile(AFTER_LABEL)
_AFTER_NAME = re.compile(r", \D| → ")
_BULLETS = "■□●○◆◇▼▶★☆・•*- "
_AFTER_NUMBER = re.compile(r"\d ?([A-Za-z]{3,14})\b")
_BEFORE_CODE = re.compile(r"([^\W\d_][^\d:：]{1,28}?) [\w./-]*\d{3}[\w./-]*")
_DIGIT = re.compile(r"\d")


def labels_in_lines(text: str, vocabulary: Vocabulary) -> Iterator[tuple[str, Side, float, str]]:
    """Yield each label with the side on which its value stands, its strength, and its line."""
    lines = [(line, vocabulary.labels_in(line)) for line in text.split("\n") if len(line) <= LONGEST_LINE]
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
    return is_short and not value[0].islower() and ":" not in value and vocabulary.strongest(label) >= EXACT


def _is_set_off(label: str, line: str, *, is_among_labels: bool) -> bool:
    """Whether marks show the word to be a label: `Size - M`, `■Size M`, or `Colour: red Size: M`."""
    before, _, after = line.partition(label)
    if before.strip(_BULLETS):
        is_further = is_among_labels and before[-1] == " " and not label[0].islower() and after[:1] in (":", "：")
        return is_further or after.startswith(" = ")
    return bool(_AFTER_LABEL.match(after)) or (before[:1] in tuple("■□●◆◇▼") and after[:1] == " ")


def _is_a_date(line: str) -> bool:
    """In "April 2015", the month is no label."""
    date = values.find("date", line)
    return date is not None and date.start == 0
