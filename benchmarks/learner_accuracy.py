"""Scores the learner with rankers that did not train on the scored site, or trains the ranker that we ship.

python -m benchmarks.learner_accuracy swde=0.90 estate     each site scored by the ranker of the other four fifths
python -m benchmarks.learner_accuracy --by-kind swde       ... by a ranker that saw no site of its kind of record
python -m benchmarks.learner_accuracy --study              what each layer adds, and how far confidence can be trusted
python -m benchmarks.learner_accuracy --ship
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.invented_sites import invented_site
from benchmarks.labelled_sites import SCORE, SUITES, family_of, folder_of, site_of, unlabelled_sites
from benchmarks.learner_study import print_study
from gleanery.learn.rank.network import FILE_NAME, SHIPPED
from gleanery.learn.training.label_model import label
from gleanery.learn.training.labelling_functions import BUILT_IN
from gleanery.learn.training.optimiser import fit_each, folds_of
from gleanery.learn.training.train import cases_of_all, train_ranker
from gleanery.parallel import usable_cores

FOLDS = 5
INVENTED_SITES = 160


def score(suite: str, cases: list[str], model: Path) -> tuple[float, int]:
    """The mean figure on these cases, and how many figures it is the mean of."""
    only = f"^({'|'.join(map(re.escape, cases))})$"
    command = [SCORE, suite, "--only", only, "--command", f"{sys.executable} -m gleanery"]
    done = subprocess.run(
        command, env=os.environ | {"GLEANERY_MODEL": str(model)}, capture_output=True, text=True, check=True
    )
    print(done.stderr, end="", file=sys.stderr)
    mean, count = re.findall(rf"^{suite} ([\d.]+) \((\d+) figures", done.stdout, re.MULTILINE)[0]
    return float(mean), int(count)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("suites", nargs="*", metavar="SUITE[=FLOOR]")
    for flag in ("--by-kind", "--study", "--ship"):
        parser.add_argument(flag, action="store_true")
    options = parser.parse_args()
    floors = {name: float(floor or 0) for name, _, floor in (suite.partition("=") for suite in options.suites)}

    labelled_sites = [site_of(case) for suite in SUITES for case in sorted(folder_of(suite).iterdir())]
    sites = [
        *labelled_sites,
        *unlabelled_sites({"product": 50, "article": 30}),
        *map(invented_site, range(INVENTED_SITES)),
    ]
    if options.ship:
        print(*train_ranker(sites, SHIPPED.parent, from_scratch=True).lines(), sep="\n")
        return 0

    labelled, _ = label(cases_of_all(sites), BUILT_IN)
    if options.by_kind:
        kinds = sorted({site.schema.name for site in labelled_sites})
        folds = [{site.name for site in labelled_sites if site.schema.name == kind} for kind in kinds]
    else:
        kinds = [""] * FOLDS
        by_family = folds_of([site.family for site in labelled_sites], FOLDS)
        folds = [{site.name for site in labelled_sites if site.family in families} for families in by_family]

    left_outs = [
        {*map(family_of, names), *(item.case.family for item in labelled if item.case.kind == kind)}
        for names, kind in zip(folds, kinds, strict=True)
    ]
    rankers = fit_each(labelled, left_outs)
    figures = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(usable_cores()) as pool:
        if options.study:
            print_study(
                [
                    (ranker, item)
                    for ranker, names in zip(rankers, folds, strict=True)
                    for item in labelled
                    if item.case.site in names
                ]
            )
        for number, (ranker, names) in enumerate(zip(rankers, folds, strict=True)):
            (model := Path(scratch, str(number))).mkdir()
            ranker.save(model / FILE_NAME)
            for suite in floors:
                if cases := sorted(names.intersection(case.name for case in folder_of(suite).iterdir())):
                    figures[suite].append(pool.submit(score, suite, cases, model))
        results = {suite: [job.result() for job in jobs] for suite, jobs in figures.items()}

    is_short = False
    for suite, parts in results.items():
        figure = sum(mean * count for mean, count in parts) / sum(count for _, count in parts)
        print(f"{suite} {figure:.3f}" + f" < {floors[suite]}" * (figure < floors[suite]))
        is_short |= figure < floors[suite]
    return int(is_short)


if __name__ == "__main__":
    sys.exit(main())
