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
_MOST_OF_TITLE = 0.5
_NO_HEADING = len(HEADINGS)
# A manual is long and even, so the model is equally unsure of all of it, and a threshold would cut through its middle.
_UNSURE = 0.75
_MIN_OF_USUAL = 0.3
_SHORTEST_MANUAL = 2000  # bytes
_NEARLY_ALL = 0.95
_MIN_OF_DATA_TABLE = 0.15
_MENU_HINTS = ("navigation", "side", "trail")


class Decider:
    """Holds no part of the page's tree, so training can keep one for each page."""

    def __init__(self, features: Features) -> None:
        self._sizes = features.blocks.sizes
        self._wholes = _wholes(features.blocks)
        self._in_menu = _menus(features)
        self._first, self._last = features.blocks.first, features.blocks.last
        elements = features.blocks.outline.elements
        tags = np.array([elements[box].tag for box in features.blocks.boxes.tolist()])
        column = {name: np.asarray(features.columns[name]) for name in ("has heading", "has digit", "link share")}
        after = np.where(column["has heading"], features.columns["blocks from heading"], -1)
        is_titled = np.isin(tags, HEADINGS) & (np.asarray(features.columns["in title"]) > _MOST_OF_TITLE)
        self._heading = (after == 0) | (is_titled & (np.arange(len(tags)) == features.heading))
        self._code, is_own_text = tags == "pre", column["link share"] <= 0.5
        self._is_text = is_own_text | np.isin(tags, ("td", "th"))
        self._is_prose = np.isin(tags, ("p", "li", "dt", "dd")) & ~self._in_menu
        self._levels = np.where(np.isin(tags, HEADINGS) & is_own_text, np.searchsorted(HEADINGS, tags), _NO_HEADING)
        # The price, the address and the date stand under the heading, and are too short to score well.
        self._lead = (after > 0) & (after <= _LEAD_BLOCKS) & column["has digit"] & (column["link share"] < 0.5)

    def decide(self, probabilities: Floats) -> Choice:
        """The likeliest blocks, as many as make the expected F1 greatest, and no table or list with holes in it."""
        probabilities = np.where(self._in_menu, 0, probabilities)
        order = np.argsort(-probabilities)
        expected = np.cumsum((probabilities * self._sizes)[order])
        best = np.argmax(expected / (np.cumsum(self._sizes[order]) + expected[-1]))
        kept: Choice = probabilities >= probabilities[order[best]]
        self._fill_manual(kept, probabilities)
        held, sizes = (self._sizes * kept).tolist(), self._sizes.tolist()
        for whole, share in self._wholes:
            if sum(held[whole]) > share * sum(sizes[whole]):
                kept[whole] = True
        kept |= self._heading | (self._lead & (probabilities > _MIN_FOR_LEAD))
        self._add_headings(kept, probabilities)
        return kept

    def _fill_manual(self, kept: Choice, probabilities: Floats) -> None:
        """Where the box around the content has code blocks, keep them, and all text that is not plainly boilerplate."""
        if not self._code.any() or not kept.any():
            return
        running = np.concatenate(([0], np.cumsum(self._sizes * kept)))
        held = running[self._last] - running[self._first]
        box = np.flatnonzero(held >= _NEARLY_ALL * running[-1])[-1]
        inside = slice(self._first[box], self._last[box])
        if self._code[inside].any() and _SHORTEST_MANUAL <= self._sizes[inside].sum() <= 2 * held[box]:
            usual = np.average(probabilities[kept], weights=self._sizes[kept])
            is_likely = (probabilities >= _MIN_OF_USUAL * usual) & (usual < _UNSURE)
            # A manual's last sections score low, as a footer does. Only the body itself may hold one of those.
            has_more = np.logical_or.accumulate((kept | self._code)[::-1])[::-1] | (box > 0)
            is_within = np.logical_or.accumulate(kept) & has_more & self._is_prose
            kept[inside] |= (self._code | self._is_text & (is_likely | is_within))[inside]

    def _add_headings(self, kept: Choice, probabilities: Floats) -> None:
        """Keep a heading if what stands first under it is kept."""
        levels = self._levels
        for at in np.flatnonzero((levels < _NO_HEADING) & (probabilities >= _MIN_FOR_HEADING))[::-1].tolist():
            kept[at] |= at + 1 < len(kept) and kept[at + 1] and levels[at + 1] > levels[at]


def _menus(features: Features) -> Choice:
    """Mark the blocks in boxes of links that are named as menus. A long menu can outscore a page with little text."""
    blocks, in_menu = features.blocks, np.zeros(len(features.blocks.boxes), dtype=bool)
    link_share = np.asarray(features.columns["link share"], dtype=np.float64)
    sizes, links = blocks.inside(blocks.sizes), blocks.inside(blocks.sizes * link_share)
    elements, heading = blocks.outline.elements, int(blocks.boxes[features.heading])
    main = elements[heading].closest("main, [role=main]")
    for box in {box for hint in _MENU_HINTS for box in features.named[hint]}:
        # After the heading, a list of links may be all that the page has to show.
        is_outside = elements[box].tag == "aside" or (main is not None and main not in elements[box].ancestors)
        is_before = blocks.ends[box] <= heading and 2 * sizes[box] < sizes[0]
        if (is_outside or is_before) and 2 * links[box] > sizes[box] and not box <= heading < blocks.ends[box]:
            in_menu[blocks.first[box] : blocks.last[box]] = True
    return in_menu


def _wholes(blocks: Blocks) -> list[tuple[slice, float]]:
    """The blocks of each statement, row, list and table of data, innermost first, with the share that keeps all."""
    counts = blocks.last - blocks.first
    items = np.bincount(blocks.parents[1:], minlength=len(counts))
    is_whole = (counts <= _STATEMENT_BLOCKS) & (blocks.inside(blocks.sizes) <= _STATEMENT_BYTES)
    for box in np.flatnonzero(~is_whole & (counts > 1)).tolist():
        element = blocks.outline.elements[box]
        if element.tag in _WHOLES:
            count = len(element.select("td, th")) if element.tag == "table" else items[box]
            is_whole[box] = counts[box] <= _MAX_BLOCKS_IN_ITEM * count
    shares: dict[tuple[int, int], float] = {}
    for box in np.flatnonzero(is_whole & (counts > 1)).tolist():
        element = blocks.outline.elements[box]
        # Short cells score badly, and a table with blanks in their places would say something false.
        has_headings = element.tag == "table" and len(element.select("tr:first-child > th")) > 1
        share = _MIN_OF_DATA_TABLE if has_headings else 0.5
        shares.setdefault((int(blocks.first[box]), int(blocks.last[box])), share)
    return [(slice(*span), share) for span, share in reversed(shares.items())]
