"""Choosing the main content of a single page."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from gleanery.boosting import Floats, Forest, model_file
from gleanery.errors import InputError
from gleanery.page.content.blocks import Blocks, Choice, blocks_of
from gleanery.page.content.features import Features
from gleanery.page.content.rendering import MainContent, Part
from gleanery.page.page import Page

MODEL_FILE = "content.npz"
_WHOLES = frozenset({"table", "tr", "dl", "ul", "ol"})
# A table that holds other boxes by the dozen in each cell lays out the page, and is no table of data.
_MOST_BLOCKS_IN_ITEM = 4


def main_content(page: Page, model: Path | None = None) -> MainContent:
    """`model` is a folder that `gleanery train` wrote."""
    blocks = blocks_of(page)
    if not blocks:
        return MainContent(page, [])
    kept = choose(page, blocks, model)
    return MainContent(page, [Part(blocks.outline, frozenset(blocks.boxes[kept].tolist()))])


def choose(page: Page, blocks: Blocks, model: Path | None) -> Choice:
    path = model_file(model, Path(__file__).with_name(MODEL_FILE))
    forest, features = _load(path, path.stat().st_mtime_ns), Features(page, blocks)
    if forest.features != tuple(features.columns):
        raise InputError(f"{path}: another version of Gleanery trained this model. Run `gleanery train` again.")
    return decide(blocks, wholes_in(blocks), forest.probabilities(features.rows()))


@lru_cache(maxsize=4)
def _load(path: Path, modified: int) -> Forest:
    return Forest.load(path)


def wholes_in(blocks: Blocks) -> list[slice]:
    """The blocks of each row, list and table of data, innermost first."""
    items = np.bincount(blocks.parents[1:], minlength=len(blocks.parents))
    wholes = []
    for box, element in enumerate(blocks.outline.elements):
        if element.tag in _WHOLES:
            count = len(element.select("td, th")) if element.tag == "table" else items[box]
            if blocks.last[box] - blocks.first[box] <= _MOST_BLOCKS_IN_ITEM * count:
                wholes.append(slice(blocks.first[box], blocks.last[box]))
    return wholes[::-1]


def decide(blocks: Blocks, wholes: list[slice], probabilities: Floats) -> Choice:
    """Keep the likeliest blocks, as many as make the expected F1 greatest, and no table or list with holes in it."""
    order = np.argsort(-probabilities)
    expected = np.cumsum((probabilities * blocks.sizes)[order])
    best = np.argmax(expected / (np.cumsum(blocks.sizes[order]) + expected[-1]))
    kept: Choice = probabilities >= probabilities[order[best]]
    for whole in wholes:
        sizes = blocks.sizes[whole]
        if 2 * (kept[whole] @ sizes) > sizes.sum():
            kept[whole] = True
    return kept
