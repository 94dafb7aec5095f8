"""The blocks of a page, as arrays. A block is a box that has text of its own: a paragraph, a cell, a heading."""

import numpy as np
from numpy.typing import NDArray

from gleanery.ml.boosted_trees import Floats
from gleanery.page.content.outline import Outline, outline_of
from gleanery.page.page import Page
from gleanery.page.tree import parse_html

Indexes = NDArray[np.intp]
Choice = NDArray[np.bool_]
"""For each block, whether it is kept."""

_NEARLY_BLANK = 500


class Blocks:
    """A page's blocks in document order, and sums over the boxes around them."""

    def __init__(self, outline: Outline) -> None:
        own = outline.own_texts()
        self.outline = outline
        self.boxes: Indexes = np.array(sorted(own), dtype=np.intp)
        self.texts = [own[box] for box in self.boxes.tolist()]
        # In bytes, since a character of Japanese says about as much as three of English.
        self.sizes = np.array([len(text.encode(errors="replace")) for text in self.texts], dtype=np.float64)
        self.parents: Indexes = np.array(outline.parents, dtype=np.intp)
        self.ends: Indexes = np.array(outline.ends, dtype=np.intp)
        # The blocks inside box b are those from first[b] up to last[b].
        self.first = np.searchsorted(self.boxes, np.arange(len(self.parents)))
        self.last = np.searchsorted(self.boxes, self.ends)

    def inside(self, amounts: Floats) -> Floats:
        """For each box, the sum over its blocks."""
        running = np.concatenate(([0], np.cumsum(amounts)))
        return np.asarray(running[self.last] - running[self.first])

    def near(self, amounts: Floats, before: int, after: int) -> Floats:
        """For each block, the sum over a window of blocks."""
        running, at = np.concatenate(([0], np.cumsum(amounts))), np.arange(len(amounts))
        return np.asarray(running.take(at + after + 1, mode="clip") - running.take(at - before, mode="clip"))


def blocks_of(page: Page) -> Blocks | None:
    """None if the page shows no text. A page that scripts draw may carry its text in `<noscript>` for those without."""
    body = page.document.select_one("body")
    if not body:
        return None
    blocks = Blocks(outline_of(body))
    if blocks.sizes.sum() < _NEARLY_BLANK:
        markup = max((element.text for element in body.select("noscript")), key=len, default="")
        if len(markup) > _NEARLY_BLANK and (fallback := parse_html(markup).select_one("body")):
            plain = Blocks(outline_of(fallback))
            blocks = plain if plain.sizes.sum() > _NEARLY_BLANK else blocks
    return blocks if blocks.texts else None
