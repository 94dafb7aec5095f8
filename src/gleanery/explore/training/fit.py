"""Training the page classifier, and judging it on sites that it did not train on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np

from gleanery.errors import InputError, MissingExtraError
from gleanery.explore.pages.classifier import LIST, SHIPPED, PageModel, model_for
from gleanery.explore.pages.features import BUCKETS, PageFeatures, features_of
from gleanery.explore.pages.schema_fit import SchemaProbe
from gleanery.explore.pages.segments import segments_of
from gleanery.ml.boosted_trees import Floats
from gleanery.page import Page
from gleanery.schema import Schema

_RIDGE = 1.0
_STEP = 1 / 512  # weights are rounded to this, which makes the file a fraction of the size
_FEW_SITES = 3
_ENOUGH_PAIRS = 20


@dataclass(frozen=True)
class KindedPage:
    site: str
    page: Page
    kind: str
    """A schema's name, `list`, or any word for some other kind of page."""
    asked: tuple[str, ...] | None = None
    """The schemas that the page is a right or a wrong answer for. By default all."""
    scored: tuple[str, ...] | None = None
    """Those of them that count in the report. By default all."""


@dataclass(frozen=True)
class PageReport:
    pages: int
    sites: int
    f1: dict[str, float]
    """For each schema, on sites left out. Empty if there was only one site."""


@dataclass(frozen=True)
class _Lesson:
    """What training keeps of a page."""

    site: str
    kind: str
    features: PageFeatures
    signs: dict[str, list[float]]
    scored: tuple[str, ...]


def train_page_model(
    labelled: Iterable[KindedPage], schemas: Sequence[Schema], folder: Path, folds: int = 5
) -> PageReport:
    """Train on all the pages and save the model in the folder. With `folds` under 2, nothing is evaluated."""
    probes = {schema.name: SchemaProbe(schema) for schema in schemas}
    lessons = [_lesson(page, probes) for page in labelled]
    if len({lesson.kind for lesson in lessons}) < 2:
        raise InputError("The page classifier needs pages of two kinds or more. Check the patterns against the URLs.")
    sites = sorted({lesson.site for lesson in lessons}, key=lambda site: crc32(site.encode()))
    folds = min(folds, len(sites))
    outcomes: dict[str, Counter[tuple[bool, bool]]] = defaultdict(Counter)
    for fold in range(folds if folds > 1 else 0):
        left_out = set(sites[fold::folds])
        model = _fit([lesson for lesson in lessons if lesson.site not in left_out])
        for lesson in lessons:
            for name in lesson.scored if lesson.site in left_out else ():
                signs = lesson.signs[name]
                outcomes[name][
                    model.probability(name, model.kinds_of(lesson.features), signs) >= 0.5, lesson.kind == name
                ] += 1
    folder.mkdir(parents=True, exist_ok=True)
    _fit(lessons).save(folder / SHIPPED.name)
    f1 = {
        name: 2 * found[True, True] / (2 * found[True, True] + found[True, False] + found[False, True])
        for name, found in sorted(outcomes.items())
        if found[True, True] + found[False, True]
    }
    return PageReport(len(lessons), len(sites), f1)


def _lesson(labelled: KindedPage, probes: Mapping[str, SchemaProbe]) -> _Lesson:
    page, segments = labelled.page, segments_of(labelled.page)
    asked = probes if labelled.asked is None else labelled.asked
    signs = {name: probes[name].signs(probes[name].clues(page, segments), segments) for name in asked}
    return _Lesson(
        labelled.site,
        labelled.kind,
        features_of(page, segments),
        signs,
        tuple(asked) if labelled.scored is None else labelled.scored,
    )


def _fit(lessons: list[_Lesson]) -> PageModel:
    sites_of: dict[str, set[str]] = defaultdict(set)
    for lesson in lessons:
        sites_of[lesson.kind].add(lesson.site)
    # Beside kinds with dozens of sites, one with two or three would be learned as those sites' looks.
    needed = max(map(len, sites_of.values())) / 50
    kinds = sorted(kind for kind, sites in sites_of.items() if len(sites) >= needed)
    known = [lesson for lesson in lessons if lesson.kind in kinds]
    labels = np.array([kinds.index(lesson.kind) for lesson in known])
    blocks = [lesson.site if len(sites_of[lesson.kind]) >= _FEW_SITES else str(at) for at, lesson in enumerate(known)]
    terms, votes = _vote([lesson.features for lesson in known], np.eye(len(kinds))[labels], np.array(blocks))
    measures = np.array([list(lesson.features.measures.values()) for lesson in known])
    # The measures are scaled down so that they adjust the votes and don't replace them.
    scales = np.concatenate([np.ones(len(kinds)), 0.05 / np.maximum(measures.std(axis=0), 0.1)])
    mixing = _logistic(np.hstack([votes, measures]), labels, np.bincount(labels)[labels] ** -0.3, scales, freedom=10)
    return PageModel(kinds, terms, mixing, _fit_signs(lessons))


def _vote(pages: list[PageFeatures], wanted: Floats, blocks: Floats) -> tuple[Floats, Floats]:
    """Ridge regression's weights, and each page's votes as they would be had its block been left out."""
    try:
        from scipy.sparse import csr_matrix
    except ImportError:
        raise MissingExtraError("Training", "train") from None
    amounts = np.concatenate([np.append(features.amounts, 1) for features in pages])
    buckets = np.concatenate([np.append(features.buckets, BUCKETS) for features in pages])
    starts = np.cumsum([0, *(len(features.buckets) + 1 for features in pages)])
    rows = csr_matrix((amounts, buckets, starts), shape=(len(pages), BUCKETS + 1))
    inverse = np.linalg.inv((rows @ rows.T).toarray() + _RIDGE * np.eye(len(pages)))
    duals, votes = inverse @ wanted, wanted.copy()
    for block in np.unique(blocks):
        members = np.flatnonzero(blocks == block)
        votes[members] -= np.linalg.solve(inverse[np.ix_(members, members)], duals[members])
    return (np.round(rows.T @ duals / _STEP) * _STEP).astype(np.float16), votes


def _fit_signs(lessons: list[_Lesson]) -> Floats:
    """Each schema weighs alike. Lists take no part: they are about the records too."""
    pairs = [
        (name, lesson.kind == name, signs)
        for lesson in lessons
        if lesson.kind != LIST
        for name, signs in lesson.signs.items()
    ]
    answers = np.array([is_about for _, is_about, _ in pairs], dtype=int)
    if min(answers.sum(), len(answers) - answers.sum()) < _ENOUGH_PAIRS:
        return model_for("", None).fitting
    counts = Counter(pair[:2] for pair in pairs)
    rows = np.array([signs for _, _, signs in pairs])
    weights = np.array([counts[pair[:2]] ** -0.7 for pair in pairs])
    return np.asarray(np.diff(_logistic(rows, answers, weights, np.ones(rows.shape[1]), freedom=0.3))[:, 0])


def _logistic(rows: Floats, labels: Floats, weights: Floats, scales: Floats, freedom: float) -> Floats:
    """A column of weights for each label, with the bias last."""
    try:
        from sklearn.linear_model import LogisticRegression
    except ImportError:
        raise MissingExtraError("Training", "train") from None
    if labels.max() == 0:
        return np.zeros((rows.shape[1] + 1, 1))
    fitted = LogisticRegression(C=freedom, max_iter=1000).fit(rows * scales, labels, weights / weights.mean())
    columns = np.vstack([(fitted.coef_ * scales).T, fitted.intercept_])
    return columns if columns.shape[1] > 1 else np.hstack([np.zeros_like(columns), columns])
