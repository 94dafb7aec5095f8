"""Scores the learner with rankers that did not train on the scored site, or trains the ranker that we ship.

python -m benchmarks.learner_accuracy open=0.85/0.93 swde=0.9   fail under an F1 of 0.85 or a precision of 0.93
python -m benchmarks.learner_accuracy --ship                    with suites too, it does both

The sites are divided into folds. Those of `open` go by their kind of record, and the ranker that scores one saw no site
of that kind, nor of one akin to it. The others go by company. Each schema says that a page holds one record.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

from benchmarks.invented_records import invented_record_site
from benchmarks.invented_sites import invented_site
from benchmarks.labelled_sites import SUITES, family_of, folder_of, kind_of, site_of, unlabelled_sites
from benchmarks.learner_scores import FieldScore, Trial, data_of, scores_of
from benchmarks.learner_study import print_calibration, print_study
from benchmarks.other_kinds import with_other_kinds
from gleanery.learn.rank.network import FILE_NAME, SHIPPED
from gleanery.learn.training.dataset import TrainingSite
from gleanery.learn.training.label_model import Labelled, label
from gleanery.learn.training.labelling_functions import BUILT_IN
from gleanery.learn.training.optimiser import fit, fit_each, folds_of
from gleanery.learn.training.train import cases_of_all
from gleanery.parallel import map_on_cores

FOLDS = 5
SHIPPED_MEMBERS = 12  # more than each fold gets, as it is trained only once
INVENTED_SITES, INVENTED_RECORD_SITES = 140, 320


def training_sites() -> list[TrainingSite]:
    return [
        *(with_other_kinds(site_of(case)) for suite in SUITES for case in sorted(folder_of(suite).iterdir())),
        *unlabelled_sites({"product": 25, "article": 20}),
        *map(invented_site, range(INVENTED_SITES)),
        *map(invented_record_site, range(INVENTED_RECORD_SITES)),
    ]


def folds(labelled: Sequence[Labelled]) -> Iterator[tuple[set[str], set[str]]]:
    """For each fold, the sites that it scores and the sites that its ranker must not train on."""
    sites = {item.case.site: item.case for item in labelled}
    open_sites = {case.name for case in folder_of("open").iterdir()}
    others = {case.name for suite in SUITES for case in folder_of(suite).iterdir()} - open_sites
    by_kind = folds_of([kind_of(sites[name].kind) for name in open_sites], FOLDS)
    for kinds, families in zip(by_kind, folds_of([*map(family_of, others)], FOLDS), strict=True):
        scored = {name for name in open_sites if kind_of(sites[name].kind) in kinds}
        scored |= {name for name in others if family_of(name) in families}
        related = set(map(family_of, scored))
        yield scored, {name for name, case in sites.items() if case.family in related or kind_of(case.kind) in kinds}


def is_above(suite: str, scores: list[FieldScore], floors: list[float]) -> bool:
    """Print the suite's F1 and precision; return whether they reach the floors."""
    figures = mean(s.f1 for s in scores), mean(s.precision for s in scores if s.precision is not None)
    pairs = list(zip(figures, [*floors, 0], strict=False))
    f1, precision = (f"{figure:.3f}" + f" < {floor}" * (figure < floor) for figure, floor in pairs)
    print(f"{suite} {f1}, precision {precision} ({len(scores)} fields)")
    return all(figure >= floor for figure, floor in pairs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("suites", nargs="*", metavar="SUITE[=F1[/PRECISION]]")
    parser.add_argument("--ship", action="store_true")
    parser.add_argument("-v", "--verbose", action="store_true", help="print each miss")
    options = parser.parse_args()
    floors = {
        name: [float(floor) for floor in (asked or "0").split("/")]
        for name, _, asked in (suite.partition("=") for suite in options.suites)
    }
    labelled, _ = label(cases_of_all(training_sites()), BUILT_IN)
    if options.ship:
        fit(labelled, members=SHIPPED_MEMBERS).save(SHIPPED)
    return int(bool(floors) and not evaluate(labelled, floors, verbose=options.verbose))


def evaluate(labelled: Sequence[Labelled], floors: dict[str, list[float]], *, verbose: bool) -> bool:
    scored, left_outs = zip(*folds(labelled), strict=True)
    rankers = fit_each(labelled, left_outs)
    print_study(labelled, dict(zip(map(frozenset, scored), rankers, strict=True)))
    with tempfile.TemporaryDirectory() as scratch:
        trials = []
        for number, (ranker, sites) in enumerate(zip(rankers, scored, strict=True)):
            (model := Path(scratch, str(number))).mkdir()
            ranker.save(model / FILE_NAME)
            cases = ((suite, case.name) for suite in floors for case in sorted(folder_of(data_of(suite)).iterdir()))
            trials += [Trial(suite, site, model, verbose) for suite, site in cases if site in sites]
        by_site = map_on_cores(scores_of, trials, crashed=scores_of, least=len(trials) + 1 if verbose else 2, batch=1)
        scores = [score for of_site in by_site for score in of_site]
    print_calibration([score for score in scores if score.suite == "open"])
    passed = [is_above(suite, [s for s in scores if s.suite == suite], floors[suite]) for suite in floors]
    return all(passed)


if __name__ == "__main__":
    sys.exit(main())
