"""Scores the learner with rankers that did not train on the scored site.

python -m benchmarks.learner_accuracy open=0.85/0.93 swde=0.9   fail under an F1 of 0.85 or a precision of 0.93

`benchmarks.ranker` trains those rankers along with the one that we ship. Each schema says that a page holds one record.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import mean

from benchmarks.folds import folds
from benchmarks.labelled_sites import folder_of
from benchmarks.learner_scores import FieldScore, Trial, data_of, scores_of
from benchmarks.learner_study import print_calibration
from gleanery.learn.rank.network import FILE_NAME
from gleanery.parallel import map_on_cores


def is_above(suite: str, scores: list[FieldScore], floors: list[float]) -> bool:
    """Print the suite's F1 and precision; return whether they reach the floors."""
    figures = mean(s.f1 for s in scores), mean(s.precision for s in scores if s.precision is not None)
    pairs = list(zip(figures, [*floors, 0], strict=False))
    f1, precision = (f"{figure:.3f}" + f" < {floor}" * (figure < floor) for figure, floor in pairs)
    print(f"{suite} {f1}, precision {precision} ({len(scores)} fields)")
    return all(figure >= floor for figure, floor in pairs)


def held_out_scores(suites: list[str], *, verbose: bool) -> list[FieldScore]:
    cases = [(suite, case.name) for suite in suites for case in sorted(folder_of(data_of(suite)).iterdir())]
    with tempfile.TemporaryDirectory() as scratch:
        trials = []
        for fold in folds():
            if not fold.ranker.exists():
                sys.exit("The labelled sites have changed since the held-out rankers were trained. Run `make ranker`.")
            (model := Path(scratch, fold.ranker.stem)).mkdir()
            shutil.copy(fold.ranker, model / FILE_NAME)
            trials += [Trial(suite, site, model, verbose) for suite, site in cases if site in fold.sites]
        by_site = map_on_cores(scores_of, trials, crashed=scores_of, least=len(trials) + 1 if verbose else 2, batch=1)
        return [score for of_site in by_site for score in of_site]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("suites", nargs="+", metavar="SUITE[=F1[/PRECISION]]")
    parser.add_argument("-v", "--verbose", action="store_true", help="print each miss")
    options = parser.parse_args()
    floors = {
        name: [float(floor) for floor in (asked or "0").split("/")]
        for name, _, asked in (suite.partition("=") for suite in options.suites)
    }
    scores = held_out_scores([*floors], verbose=options.verbose)
    print_calibration([score for score in scores if score.suite == "open"])
    passed = [is_above(suite, [s for s in scores if s.suite == suite], floors[suite]) for suite in floors]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
