"""What the demo shows: a few records of each site, and how many of all its values are right."""

import shlex
from collections import Counter
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from gleanery.cli.output.summary import totals
from gleanery.cli.output.terminal import shown
from gleanery.demo.trial import Trial

_ROWS = 5
_WIDTH_IN_A_LOG = 140


def print_trials(trials: list[Trial], project: Path | None) -> None:
    console = Console(markup=False, highlight=False)
    if not console.is_terminal:
        console.width = _WIDTH_IN_A_LOG
    for trial in trials:
        console.print(f"\n{trial.site.title}", style="bold")
        console.print(f"$ gleanery harvest {trial.site.url} {trial.site.schema_option} --delay 0")
        console.print(_table(trial))
        console.print(f"{totals(trial.summary)}. {_tally(trial)}")
    if project is None:
        advice = "To keep the database and the recipes: gleanery demo --project DIR"
    else:
        advice = f"To get the records: gleanery export --project {shlex.quote(str(project))} --format jsonl"
    Console(stderr=True, soft_wrap=True).out(f"\n{advice}", highlight=False)


def _table(trial: Trial) -> Table:
    table = Table(*trial.site.shown, box=box.SIMPLE_HEAD)
    for record in trial.records[:_ROWS]:
        table.add_row(*(Text(shown(record.data, field.split("."))) for field in trial.site.shown))
    return table


def _tally(trial: Trial) -> str:
    verdicts = list(trial.verdicts())
    wrong = Counter(field for _, field, is_right in verdicts if not is_right)
    tally = f"{len(verdicts) - wrong.total():,} of {len(verdicts):,} values are those that the site was built from"
    return (
        f"{tally}; missed or wrong: {', '.join(f'{n} {field}' for field, n in wrong.items())}."
        if wrong
        else f"{tally}."
    )
