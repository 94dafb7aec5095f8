"""Training the main-content model, and judging it on sites that it did not train on."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np

from gleanery.errors import InputError
from gleanery.ml.boosted_trees import Floats, Forest, train_forest
from gleanery.page.content.blocks import Blocks, blocks_of
from gleanery.page.content.choosing import MODEL_FILE
from gleanery.page.content.deciding import Decider
from gleanery.page.content.features import Features
from gleanery.page.content.labels import shares_in, word_f1, words_of
from gleanery.page.page import Page
from gleanery.page.tree import Element

_BLOCKS_PER_PAGE = 120
# A block weighs what it would cost the page's F1, but one long stray block must not outweigh a whole page.
_HEAVIEST_BLOCK = 0.3
_SHORT_CONTENT = 200


@dataclass(frozen=True)
class LabelledPage:
    """The main content is given as `text`, or as what `keep` selects less what `drop` does (CSS or XPath)."""

    site: str
    page: Page
    text: str | None = None
    keep: str | None = None
    drop: str | None = None
    kind: str = ""
    """Rare kinds of page get more weight, and each kind has its own figure."""


@dataclass(frozen=True)
class ContentReport:
    pages: int
    sites: int
    f1: float | None
    """Word F1 on sites left out, averaged over kinds. None if there was only one site."""
    by_kind: dict[str, float]


@dataclass(frozen=True)
class _Lesson:
    """What training keeps of a page."""

    site: str
    kind: str
    wanted: Counter[str]
    blocks: Blocks | None
    decider: Decider | None
    features: tuple[str, ...]
    rows: Floats
    targets: Floats


def train_content_model(labelled: Iterable[LabelledPage], folder: Path, folds: int = 5) -> ContentReport:
    """Train on all the pages and save the model in the folder. With `folds` under 2, nothing is evaluated."""
    lessons = [lesson for page in labelled if (lesson := _lesson(page))]
    if not any(lesson.targets.any() for lesson in lessons):
        raise InputError("No page has any main content by its label. Check the selectors against a page.")
    sites = sorted({lesson.site for lesson in lessons})
    folds = min(folds, len(sites))
    scores: dict[str, list[float]] = defaultdict(list)
    for fold in range(folds if folds > 1 else 0):
        left_out = set(sites[fold::folds])
        if others := [lesson for lesson in lessons if lesson.site not in left_out and lesson.blocks]:
            forest = _fit(others)
            for lesson in lessons:
                if lesson.site in left_out:
                    scores[lesson.kind].append(_score(forest, lesson))
    forest = _fit([lesson for lesson in lessons if lesson.blocks])
    folder.mkdir(parents=True, exist_ok=True)
    forest.save(folder / MODEL_FILE)
    by_kind = {kind: fmean(figures) for kind, figures in sorted(scores.items())}
    return ContentReport(len(lessons), len(sites), fmean(by_kind.values()) if by_kind else None, by_kind)


def _lesson(labelled: LabelledPage) -> _Lesson | None:
    """None for a page that the selector does not fit: a site's rule is for one of its templates."""
    if labelled.text is None and not labelled.keep:
        raise InputError(f"{labelled.site}: a page needs its main text, or a selector for it.")
    wanted = Counter(words_of(labelled.text or ""))
    blocks = blocks_of(labelled.page)
    if not blocks:
        nothing = np.zeros(0)
        return _Lesson(labelled.site, labelled.kind, wanted, None, None, (), nothing, nothing) if wanted else None
    if labelled.text is not None:
        targets = shares_in(labelled.text, blocks.texts)
    else:
        targets = _selected(labelled, labelled.keep, blocks) * (1 - _selected(labelled, labelled.drop, blocks))
        wanted = _words(blocks, targets)
        if not wanted:
            return None
    features = Features(labelled.page, blocks)
    decider = Decider(features)
    blocks.outline.elements.clear()  # They would keep every page's tree in memory.
    return _Lesson(
        labelled.site, labelled.kind, wanted, blocks, decider, tuple(features.columns), features.rows(), targets
    )


def _selected(labelled: LabelledPage, selector: str | None, blocks: Blocks) -> Floats:
    """For each block, 1 if it lies in what the selector selects."""
    inside = np.zeros(len(blocks.boxes))
    if not selector:
        return inside
    root = blocks.outline.elements[0]
    try:
        found = root.xpath(selector) if selector.lstrip().startswith(("/", "(", "./")) else root.select(selector)
    except ValueError as error:
        raise InputError(f"{labelled.site}: {selector!r} is neither a CSS selector nor an XPath: {error}") from None
    selected = {node for node in found if type(node) is Element} if isinstance(found, list) else set()
    for box, element in enumerate(blocks.outline.elements):
        if element in selected or not selected.isdisjoint(element.ancestors):
            inside[blocks.first[box] : blocks.last[box]] = 1
    return inside


def _words(blocks: Blocks, kept: Iterable[object]) -> Counter[str]:
    return Counter(words_of(" ".join(text for text, is_kept in zip(blocks.texts, kept, strict=True) if is_kept)))


def _fit(lessons: list[_Lesson]) -> Forest:
    """Train on a sample of each page's blocks, drawn by weight."""
    kinds, random = Counter(lesson.kind for lesson in lessons), np.random.default_rng(0)
    rows, targets, weights = [], [], []
    for lesson in lessons:
        assert lesson.blocks
        sizes = lesson.blocks.sizes
        weight = np.minimum(sizes / (sizes @ lesson.targets + _SHORT_CONTENT), _HEAVIEST_BLOCK)
        chance = np.minimum(weight / weight.sum() * _BLOCKS_PER_PAGE, 1)
        drawn = random.random(len(chance)) < chance
        rows.append(lesson.rows[drawn])
        targets.append(lesson.targets[drawn])
        weights.append((weight / chance)[drawn] / kinds[lesson.kind] ** 0.5)
    all_weights = np.concatenate(weights)
    return train_forest(
        np.vstack(rows),
        np.concatenate(targets),
        lessons[0].features,
        weights=all_weights / all_weights.mean(),
        trees=150,
        learning_rate=0.08,
        feature_fraction=0.3,
        max_bin=63,
        min_data_in_leaf=min(100, 1 + len(all_weights) // 200),
    )


def _score(forest: Forest, lesson: _Lesson) -> float:
    if not (lesson.blocks and lesson.decider):
        return 0
    kept = lesson.decider.decide(forest.probabilities(lesson.rows))
    return word_f1(_words(lesson.blocks, kept), lesson.wanted)
