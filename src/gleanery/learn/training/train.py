"""One round of label, train and evaluate."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from gleanery.errors import GleaneryError
from gleanery.learn.rank.assign import MIN_CONFIDENCE
from gleanery.learn.rank.network import FILE_NAME, Ranker, shipped_ranker
from gleanery.learn.training.dataset import AS_IS, Case, TrainingSite, cases_of
from gleanery.learn.training.label_model import FunctionReport, Labelled, label
from gleanery.learn.training.labelling_functions import BUILT_IN, LabellingFunction
from gleanery.learn.training.optimiser import fit_each, folds_of
from gleanery.parallel import map_on_cores

_MIN_SITES_APART = 4


@dataclass(frozen=True)
class FieldReport:
    """On how many of the sites that have labels for the field each ranker's best column agrees with them."""

    name: str
    sites: int
    shipped: int
    trained: int


@dataclass(frozen=True)
class RankerReport:
    sites: int
    functions: list[FunctionReport]
    fields: list[FieldReport]
    """Each site judged by a ranker that did not train on it. Empty if there was but one."""

    def lines(self) -> Iterator[str]:
        width = max([len(function.name) for function in self.functions] + [len(field.name) for field in self.fields])
        yield f"Labelling functions, on {self.sites} site{'s' * (self.sites != 1)}:"
        yield f"  {'':{width}}  coverage  conflicts  accuracy"
        for function in self.functions:
            accuracy = "-" if function.accuracy is None else f"{function.accuracy:.0%}"
            yield f"  {function.name:{width}}  {function.coverage:8.1%}  {function.conflicts:9.1%}  {accuracy:>8}"
        if not self.fields:
            yield "Not tested: that takes two sites or more."
            return
        yield "Sites left out on which the best column agrees with the labels:"
        yield f"  {'':{width}}     sites    shipped   trained"
        for field in self.fields:
            yield f"  {field.name:{width}}  {field.sites:8}  {field.shipped:9}  {field.trained:8}"


def train_ranker(
    sites: Sequence[TrainingSite],
    folder: Path,
    *,
    functions: Mapping[str, LabellingFunction] | None = None,
    folds: int = 5,
    from_scratch: bool = False,
) -> RankerReport:
    """Unless `from_scratch`, the new ranker is the shipped one with units added that correct it."""
    labelled, reports = label(cases_of_all(sites), BUILT_IN | dict(functions or {}))
    base = None if from_scratch else shipped_ranker()
    results: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    families = {item.case.family for item in labelled}
    by_family = folds_of(families, folds) if len(families) > 1 else []
    left_outs = [{item.case.site for item in labelled if item.case.family in fold} for fold in by_family]
    of_all, *of_folds = fit_each(labelled, [[], *left_outs], base)
    for left_out, ranker in zip(left_outs, of_folds, strict=True):
        for item in labelled:
            if item.case.site in left_out and item.case.view == AS_IS:
                results[item.case.field.name].append((_is_right(shipped_ranker(), item), _is_right(ranker, item)))
    folder.mkdir(parents=True, exist_ok=True)
    of_all.save(folder / FILE_NAME)
    fields = [
        FieldReport(name, len(pairs), sum(old for old, _ in pairs), sum(new for _, new in pairs))
        for name, pairs in results.items()
    ]
    return RankerReport(len(sites), reports, fields)


def cases_of_all(sites: Sequence[TrainingSite]) -> list[Case]:
    by_site = map_on_cores(cases_of, sites, crashed=_refuse, least=_MIN_SITES_APART, batch=1)
    cases = [case for of_site in by_site for case in of_site]
    if not cases:
        raise GleaneryError(
            "No page holds anything of the types that the schema's fields have. Is it the right schema?"
        )
    return cases


def _refuse(site: TrainingSite) -> NoReturn:
    raise GleaneryError(f"{site.name}: one of its pages crashes the parser. Train without this site.")


def _is_right(ranker: Ranker, item: Labelled) -> bool:
    """Its best column is labelled right; or none is, and it abstains."""
    confidences = ranker.confidences(item.case.rows)
    if confidences.max() < MIN_CONFIDENCE:
        return bool(item.targets[item.weights > 0].max() < 0.5)
    return bool(item.targets[confidences.argmax()] >= 0.5)
