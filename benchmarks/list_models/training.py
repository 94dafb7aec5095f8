"""Fits the three list models, with the page ranker's optimiser."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from benchmarks.list_models.cases import SiteCases, Study
from benchmarks.list_models.sites import ListSite
from gleanery.heap import without_garbage_collection
from gleanery.learn.rank.network import Ranker
from gleanery.learn.records.choose import ListModels
from gleanery.learn.records.column_features import BLOCK_FEATURES
from gleanery.learn.records.kind_features import KIND_FEATURES
from gleanery.learn.records.trial import TRIAL_FEATURES, trial_rows
from gleanery.learn.training.dataset import AS_IS, Case
from gleanery.learn.training.label_model import Labelled
from gleanery.learn.training.optimiser import blank, fit
from gleanery.parallel import map_on_cores
from gleanery.schema import Field

_INVENTED_WEIGHT = 0.2
_TRIALS = 3
_DECAY = 0.1
_EPOCHS = 18  # more than the page ranker takes, which has more cases
_DECAY_FOR_COLUMNS = 0.7  # with less, the model is sure of columns unlike any that it has seen


def cases_of(sites: Sequence[ListSite]) -> list[SiteCases]:
    """The wrong kinds that get a trial are those that look best, so the first model is fitted on the way."""
    untried = _on_cores(partial(_cases_of, None), sites)
    return _on_cores(partial(_cases_of, _fit_kinds(untried, members=1)), sites)


def _on_cores(work: Callable[[ListSite], SiteCases | None], sites: Sequence[ListSite]) -> list[SiteCases]:
    return [*filter(None, map_on_cores(work, sites, crashed=work, least=2, batch=1))]


def _cases_of(at_a_glance: Ranker | None, site: ListSite) -> SiteCases | None:
    with without_garbage_collection():
        if not (study := Study(site)).is_usable:
            return None
        return study.try_kinds(at_a_glance, _TRIALS - site.name.endswith("disguised")) if at_a_glance else study.cases


def fit_models(cases: Sequence[SiteCases], members: int) -> ListModels:
    columns = _fit([(site, *column[1:]) for site in cases for column in site.columns], BLOCK_FEATURES, members)
    kinds = _fit_kinds(cases, members)
    trials = [
        (site, trial_rows(site.kind_rows[site.tried], site.offers, kinds, columns), site.kind_targets[site.tried])
        for site in cases
    ]
    return ListModels(kinds, columns, _fit(trials, TRIAL_FEATURES, members))


def _fit_kinds(cases: Sequence[SiteCases], members: int) -> Ranker:
    return _fit([(site, site.kind_rows, site.kind_targets) for site in cases], KIND_FEATURES, members)


def _fit(cases: Sequence[tuple[SiteCases, np.ndarray, np.ndarray]], features: tuple[str, ...], members: int) -> Ranker:
    labelled = []
    for site, rows, targets in cases:
        weight = _INVENTED_WEIGHT if site.family == "invented" else 1
        case = Case(site.name, site.family, "list", AS_IS, weight, Field(name=""), rows, [], [], [], targets, targets)
        labelled.append(Labelled(case, targets, np.ones(len(targets))))
    decay = _DECAY_FOR_COLUMNS if features == BLOCK_FEATURES else _DECAY
    return fit(labelled, blank(np.concatenate([rows for _, rows, _ in cases]), features), members, decay, _EPOCHS)
