"""Ends a value where the next label of its line starts, as in "Colour: red, Size: M"."""

import re
from collections import defaultdict

from gleanery.learn.columns.column import CellSource, Column
from gleanery.learn.columns.labels import is_known_label
from gleanery.learn.normalise import escaped
from gleanery.learn.vocabulary import EXACT, Vocabulary

_LABEL = re.compile(r"([,;.、] ?| ?【| )((?:[^\W\d_]+ ){0,2}[^\W\d_]+) ?(?:[:：](?!//)|】)")


def up_to_next_label(column: Column, vocabulary: Vocabulary) -> Column:
    """A value may have a colon of its own. So the next label must be a field's, or follow several different values."""
    way = column.locators[0]
    if column.first.source != CellSource.RUNNING_TEXT or column.is_list or way.pattern or way.position:
        return column
    values_before: dict[str, set[str]] = defaultdict(set)
    for found in (found for text in column.texts for found in _LABEL.finditer(text)):
        if label := _known_end(found[2], vocabulary) or _marked_off(found):
            values_before[label].add(found.string[: found.end(2) - len(label)])
    labels = [
        escaped(label)
        for label, values in sorted(values_before.items())
        if len(values) > 1 or vocabulary.strongest(label) >= EXACT
    ]
    cut = column.matching(rf"^(.+?)(?:[ ,;.、【]+(?:{'|'.join(labels)}) ?[:：】]|$)") if labels else None
    return cut or column


def _marked_off(found: re.Match[str]) -> str:
    """After a mere space, only the last word can be told from the value, and only by its capital."""
    last = found[2].rpartition(" ")[2]
    return last * last.istitle() if found[1] == " " else found[2]


def _known_end(text: str, vocabulary: Vocabulary) -> str:
    """Return the most of its last words that are a label."""
    words = text.split()
    ends = (" ".join(words[start:]) for start in range(len(words)))
    return next((end for end in ends if is_known_label(end, vocabulary)), "")
