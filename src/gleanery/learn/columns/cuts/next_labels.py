"""Ends a value where the next label of its line starts, as in "Colour: red, Size: M"."""

import re
from collections import Counter

from gleanery.learn.columns.column import CellSource, Column
from gleanery.learn.columns.labels import is_known_label
from gleanery.learn.vocabulary import Vocabulary

_LABEL = re.compile(r"([,;.、] ?| ?【| )((?:[^\W\d_]+ ){0,2}[^\W\d_]+) ?(?:[:：](?!//)|】)")


def up_to_next_label(column: Column, vocabulary: Vocabulary) -> Column:
    """A value may have a colon of its own, so the next label must be a known one, or a usual one after a mark."""
    if column.first.source != CellSource.RUNNING_TEXT or column.is_list or column.locators[0].pattern:
        return column
    found = Counter(pair for text in column.texts for pair in set(_LABEL.findall(text)))
    labels = {known for _, words in found if (known := _known_end(words, vocabulary))}
    usual = (pair for pair, count in found.items() if count >= max(2, len(column.cells) / 2))
    labels |= {words for mark, words in usual if mark != " "}
    if not labels or column.locators[0].position:
        return column
    either = "|".join(re.escape(label).replace("\\ ", " ") for label in sorted(labels))
    return column.matching(rf"^(.+?)(?:[ ,;.、【]+(?:{either}) ?[:：】]|$)") or column


def _known_end(text: str, vocabulary: Vocabulary) -> str:
    """Return the most of its last words that are a label."""
    words = text.split()
    ends = (" ".join(words[start:]) for start in range(len(words)))
    return next((end for end in ends if is_known_label(end, vocabulary)), "")
