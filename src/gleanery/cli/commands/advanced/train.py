"""The `train` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from gleanery.cli.options import Db, Fields, schema_from
from gleanery.errors import InputError


def train(
    output: Annotated[Path, Option(metavar="DIR", help="The model's folder, to give to --model later.")],
    sources: Annotated[list[Path] | None, Argument(help="Projects, or a folder of pages for each site.")] = None,
    schema: Annotated[str | None, Option(metavar="NAME|FILE", help="What the folders' pages hold.")] = None,
    fields: Fields = None,
    functions: Annotated[Path | None, Option(metavar="FILE", help="Your labelling functions, in Python.")] = None,
    rules: Annotated[Path | None, Option(metavar="FILE", help="Labels for page kinds and main content.")] = None,
    db: Db = None,
    folds: Annotated[int, Option(metavar="N", min=2, help="Into how many groups the sites are split for testing.")] = 5,
    from_scratch: Annotated[bool, Option("--from-scratch", help="Do not build on the shipped ranker.")] = False,
) -> None:
    """Train the models on many sites of one kind, and test them on sites left out."""
    if not sources and not rules:
        raise InputError("Name projects or folders of pages to train the ranker on, or give --rules.")
    if sources:
        from gleanery.api.pages.train import train_on_sites

        wanted = schema_from(schema, fields)
        report = train_on_sites(
            sources, output, schema=wanted, functions=functions, db=db, folds=folds, from_scratch=from_scratch
        )
        print(*report.lines(), sep="\n")
    if rules:
        from gleanery.explore.training.train import train_from_rules

        print(*train_from_rules(rules, output, folds).lines(), sep="\n")
    echo(f"Saved the model. Use it with --model {output}", err=True)
