"""Choosing the main content of a single page."""

from functools import lru_cache
from pathlib import Path

from gleanery.errors import InputError
from gleanery.ml.boosted_trees import Forest
from gleanery.ml.weights import model_file
from gleanery.page.content.blocks import Blocks, Choice, blocks_of
from gleanery.page.content.deciding import Decider
from gleanery.page.content.features import Features
from gleanery.page.content.rendering import MainContent, Part
from gleanery.page.page import Page

MODEL_FILE = "content.npz"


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
    return Decider(features).decide(forest.probabilities(features.rows()))


@lru_cache(maxsize=4)
def _load(path: Path, modified: int) -> Forest:
    return Forest.load(path)
