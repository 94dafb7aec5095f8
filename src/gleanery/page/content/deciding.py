"""From each block's probability to a choice that reads as a whole."""

import numpy as np

from gleanery.ml.boosted_trees import Floats
from gleanery.page.content.blocks import Blocks, Choice
from gleanery.page.content.features import Features

_WHOLES = frozenset({"table", "tr", "dl", "ul", "ol"})
# A table with many blocks in each cell lays out the page, and is no table of data.
_MAX_BLOCKS_IN_ITEM = 4
# A box this small is one statement, such as a label and its value.
_STATEMENT_BLOCKS, _STATEMENT_BYTES = 4, 150
_LEAD_BLOCKS = 8
_MIN_FOR_LEAD = 0.1


class Decider:
    """Holds no part of the page's tree, so training can keep one for each page."""

    def __init__(self, features: Features) -> None:
        self._sizes = features.blocks.sizes
        self._wholes = _wholes(features.blocks)
        column = {name: np.asarray(features.columns[name]) for name in ("has heading", "has digit", "link share")}
        after = np.where(column["has heading"], features.columns["blocks from heading"], -1)
        self._heading = after == 0
        # The price, the address and the date stand under the heading, and are too short to score well.
        self._lead = (after > 0) & (after <= _LEAD_BLOCKS) & column["has digit"] & (column["link share"] < 0.5)

    def decide(self, probabilities: Floats) -> Choice:
        """The likeliest blocks, as many as make the expected F1 greatest, and no table or list with holes in it."""
        order = np.argsort(-probabilities)
        expected = np.cumsum((probabilities * self._sizes)[order])
        best = np.argmax(expected / (np.cumsum(self._sizes[order]) + expected[-1]))
        kept: Choice = probabilities >= probabilities[order[best]]
        signed = np.where(kept, self._sizes, -self._sizes).tolist()
        for whole in self._wholes:
            if sum(signed[whole]) > 0:
                kept[whole] = True
        kept |= self._heading | (self._lead & (probabilities > _MIN_FOR_LEAD))
        return kept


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
