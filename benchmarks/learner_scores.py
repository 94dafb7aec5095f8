"""Scores the learner on labelled sites as ../shared/score does, but within one process, and with its confidences."""

import io
import json
import os
import runpy
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.labelled_sites import SCORE, folder_of
from gleanery.cli.app import build_app
from gleanery.errors import GleaneryError
from gleanery.recipe.file import load_recipe
from gleanery.schema.file import load_schema, schema_to_data


class Trial(NamedTuple):
    suite: str
    site: str
    model: Path
    verbose: bool = False


class FieldScore(NamedTuple):
    suite: str
    site: str
    field: str
    f1: float
    precision: float | None
    """None if it gave no value."""
    confidence: float


@cache
def _scorer() -> dict[str, Any]:
    """The globals of ../shared/score, which its functions read."""
    return runpy.run_path(str(SCORE))["run"].__globals__


def scores_of(trial: Trial) -> list[FieldScore]:
    scorer, confidences = _scorer(), {}
    field_scores = scorer.setdefault("scores_of_pairs", scorer["field_scores"])

    def run(command: str, *arguments: object) -> str:
        if command == "learn":
            pages, flag, schema, *others = arguments
            (told := trial.model / f"{os.getpid()}.yaml").write_text(
                json.dumps(schema_to_data(load_schema(schema)) | {"per_page": "one"})
            )
            arguments = (pages, flag, told, *others)
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()), suppress(GleaneryError):
            build_app(command)([command, *map(str, arguments)], standalone_mode=False)
        if command == "extract":
            confidences.update({name: rule.confidence for name, rule in load_recipe(arguments[-1]).fields.items()})
        return output.getvalue()

    data, measure = scorer["SUITES"][trial.suite]
    scorer.update(run=run, field_scores=list)
    vars(scorer["OPTIONS"]).update(verbose=trial.verbose, least_share=0.85 if data in scorer["STRICT"] else 0.5)
    os.environ["GLEANERY_MODEL"] = str(trial.model)
    pairs, scores = measure(folder_of(data) / trial.site), []
    for name in dict.fromkeys(name for _, labels, _ in pairs for name in labels):
        (tally := scorer["TALLY"]).clear()
        own = [(f"{trial.site} {page}", {name: labels[name]}, got) for page, labels, got in pairs if name in labels]
        if f1 := field_scores(own):
            precision = tally["right"] if tally["given"] else None
            scores.append(FieldScore(trial.suite, trial.site, name, f1[name], precision, confidences.get(name) or 0))
    return scores


def data_of(suite: str) -> str:
    return _scorer()["SUITES"][suite][0]
