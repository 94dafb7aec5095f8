"""Which of the values that a reader doesn't see are worth a column."""

import re
from collections.abc import Collection, Hashable

from gleanery.learn.vocabulary import Vocabulary

_LONGEST_NAME = 40
_MAX_AROUND = 40


class Wanted:
    """`shown` holds the texts of any examples."""

    def __init__(self, vocabulary: Vocabulary, shown: Collection[str]) -> None:
        self._vocabulary, self._shown = vocabulary, {" ".join(text.split()).casefold() for text in shown} - {""}
        self.has_examples = bool(self._shown)
        self._showing: set[Hashable] = set()
        short = sorted(text for text in self._shown if len(text) <= _LONGEST_NAME)
        self._within = re.compile(rf"(?<![\w./-])(?:{'|'.join(map(re.escape, short)) or '(?!)'})(?![\w-]|\.\d)")

    def names(self, name: str) -> bool:
        """Whether the name is like a field's."""
        return len(name) <= _LONGEST_NAME and self._vocabulary.knows(name)

    def shows(self, place: Hashable, text: str) -> bool:
        """Whether this place holds an example's value, here or on a page that was asked about before."""
        if self._shown and place not in self._showing:
            folded = text.strip().casefold()
            if folded in self._shown or (len(folded) <= _MAX_AROUND and self._within.search(folded)):
                self._showing.add(place)
        return place in self._showing
