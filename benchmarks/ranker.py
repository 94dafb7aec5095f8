"""Trains the ranker that we ship, and in the same way one for each fold, which `benchmarks.learner_accuracy` scores.

python -m benchmarks.ranker
"""

import shutil

from benchmarks.folds import RANKERS, folds
from benchmarks.invented_records import invented_record_site
from benchmarks.invented_sites import invented_site
from benchmarks.labelled_sites import SUITES, folder_of, site_of, unlabelled_sites
from benchmarks.learner_study import print_study
from benchmarks.other_kinds import with_other_kinds
from gleanery.learn.rank.network import SHIPPED
from gleanery.learn.training.dataset import TrainingSite
from gleanery.learn.training.label_model import label
from gleanery.learn.training.labelling_functions import BUILT_IN
from gleanery.learn.training.optimiser import fit, fit_each
from gleanery.learn.training.train import cases_of_all

SHIPPED_MEMBERS = 12  # more than each fold gets, as it is trained only once
INVENTED_SITES, INVENTED_RECORD_SITES = 140, 320


def training_sites() -> list[TrainingSite]:
    return [
        *(with_other_kinds(site_of(case)) for suite in SUITES for case in sorted(folder_of(suite).iterdir())),
        *unlabelled_sites({"product": 25, "article": 20}),
        *map(invented_site, range(INVENTED_SITES)),
        *map(invented_record_site, range(INVENTED_RECORD_SITES)),
    ]


def main() -> None:
    labelled, _ = label(cases_of_all(training_sites()), BUILT_IN)
    left_outs = {fold: {item.case.site for item in labelled if fold.leaves_out(item.case)} for fold in folds()}
    rankers = dict(zip(left_outs, fit_each(labelled, [*left_outs.values()]), strict=True))
    print_study(labelled, {fold.sites: ranker for fold, ranker in rankers.items()})
    shutil.rmtree(RANKERS, ignore_errors=True)
    RANKERS.mkdir()
    for fold, ranker in rankers.items():
        ranker.save(fold.ranker)
    fit(labelled, members=SHIPPED_MEMBERS).save(SHIPPED)


if __name__ == "__main__":
    main()
