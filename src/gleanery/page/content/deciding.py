"""From each block's probability to a choice that reads as a whole."""

import numpy as np

from gleanery.ml.boosted_trees import Floats
from gleanery.page.content.blocks import Blocks, Choice
from gleanery.page.content.features import Features
from gleanery.page.content.outline import HEADINGS

_WHOLES = frozenset({"table", "tr", "dl", "ul", "ol"})
# A table with many blocks in each cell lays out the page, and is no table of data.
_MAX_BLOCKS_IN_ITEM = 4
# A box this small is one statement, such as a label and its value.
_STATEMENT_BLOCKS, _STATEMENT_BYTES = 4, 150
_LEAD_BLOCKS = 8
_MIN_FOR_LEAD = 0.1
_MIN_FOR_HEADING = 0.1
_NO_HEADING = len(HEADINGS)
# A manual is long and even, so the model is equally unsure of all of it, and a threshold would cut through its middle.
_UNSURE = 0.75
_MIN_OF_USUAL = 0.3
_SHORTEST_MANUAL = 2000  # bytes
_NEARLY_ALL = 0.95


class Decider:
    """Holds no part of the page's tree, so training can keep one for each page."""

    def __init__(self, features: Features) -> None:
        self._sizes = features.blocks.sizes
        self._wholes = _wholes(features.blocks)
        self._first, self._last = features.blocks.first, features.blocks.last
        elements = features.blocks.outline.elements
        tags = np.array([elements[box].tag for box in features.blocks.boxes.tolist()])
        column = {name: np.asarray(features.columns[name]) for name in ("has heading", "has digit", "link share")}
        after = np.where(column["has heading"], features.columns["blocks from heading"], -1)
        self._heading = after == 0
        self._code, is_own_text = tags == "pre", column["link share"] <= 0.5
        self._is_text = is_own_text | np.isin(tags, ("td", "th"))
        self._levels = np.where(np.isin(tags, HEADINGS) & is_own_text, np.searchsorted(HEADINGS, tags), _NO_HEADING)
        # The price, the address and the date stand under the heading, and are too short to score well.
        self._lead = (after > 0) & (after <= _LEAD_BLOCKS) & column["has digit"] & (column["link share"] < 0.5)

    def decide(self, probabilities: Floats) -> Choice:
        """The likeliest blocks, as many as make the expected F1 greatest, and no table or list with holes in it."""
        order = np.argsort(-probabilities)
        expected = np.cumsum((probabilities * self._sizes)[order])
        best = np.argmax(expected / (np.cumsum(self._sizes[order]) + expected[-1]))
        kept: Choice = probabilities >= probabilities[order[best]]
        self._fill_manual(kept, probabilities)
        signed = np.where(kept, self._sizes, -self._sizes).tolist()
        for whole in self._wholes:
            if sum(signed[whole]) > 0:
                kept[whole] = True
        kept |= self._heading | (self._lead & (probabilities > _MIN_FOR_LEAD))
        self._add_headings(kept, probabilities)
        return kept

    def _fill_manual(self, kept: Choice, probabilities: Floats) -> None:
        """Where the box around the content has code blocks, keep them, and all text that is not plainly boilerplate."""
        usual = np.average(probabilities[kept], weights=self._sizes[kept])
        if usual >= _UNSURE or not self._code.any():
            return
        running = np.concatenate(([0], np.cumsum(self._sizes * kept)))
        held = running[self._last] - running[self._first]
        box = np.flatnonzero(held >= _NEARLY_ALL * running[-1])[-1]
        inside = slice(self._first[box], self._last[box])
        if self._code[inside].any() and _SHORTEST_MANUAL <= self._sizes[inside].sum() <= 2 * held[box]:
            kept[inside] |= (self._code | self._is_text & (probabilities >= _MIN_OF_USUAL * usual))[inside]

    def _add_headings(self, kept: Choice, probabilities: Floats) -> None:
        """Keep a heading if what stands first under it is kept."""
        levels = self._levels
        for at in np.flatnonzero((levels < _NO_HEADING) & (probabilities >= _MIN_FOR_HEADING))[::-1].tolist():
            kept[at] |= at + 1 < len(kept) and kept[at + 1] and levels[at + 1] > levels[at]


def _wholes(blocks: Blocks) -> list[slice]:
    """The blocks of each statement, row, list and table of data, innermost first."""
    counts = blocks.last - blocks.first
    items = np.bincount(blocks.parents[1:], minlength=len(counts))
    is_whole = (counts <= _STATEMENT_BLOCKS) & (blocks.inside(blocks.sizes) <= _STATEMENT_BYTES)
    for box in np.flatnonzero(~is_whole & (counts > 1)).tolist():
        element = blocks.outline.elements[box]
        if element.tag in _WHOLES:
            count = len(element.select("td, th")) if element.tag == "table" else items[box]
            is_whole[box] = counts[box] <= _MAX_BLOCKS_IN_ITEM * count
    is_whole &= counts > 1
    spans = zip(blocks.first[is_whole].tolist(), blocks.last[is_whole].tolist(), strict=True)
    return [slice(*span) for span in dict.fromkeys(spans)][::-1]
