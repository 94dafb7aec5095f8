"""The `train` command."""

import os
from pathlib import Path
from typing import Annotated

import typer

from gleanery.errors import InputError


def train(
    output: Annotated[Path, typer.Option(metavar="DIR", help="The model's folder, to give to --model later.")],
    sources: Annotated[list[Path] | None, typer.Argument(help="Projects, or a folder of pages for each site.")] = None,
    schema: Annotated[str | None, typer.Option(help="What the folders' pages hold. A project has its own.")] = None,
    functions: Annotated[Path | None, typer.Option(help="A Python file of your own labelling functions.")] = None,
    rules: Annotated[Path | None, typer.Option(help="Labelling rules for the page and main-content models.")] = None,
    db: Annotated[str | None, typer.Option(metavar="URL", help="The database, with its password if needed.")] = None,
    folds: Annotated[int, typer.Option(min=2, help="Into how many groups the sites are split for testing.")] = 5,
    from_scratch: Annotated[bool, typer.Option("--from-scratch", help="Do not build on the shipped ranker.")] = False,
) -> None:
    """Train the models on many sites of one kind, and test them on sites left out."""
    if not sources and not rules:
        raise InputError("Name projects or folders of pages to train the ranker on, or give --rules.")
    if sources:
        from gleanery.pipeline.training import train_on_sites

        report = train_on_sites(
            sources, output, schema=schema, functions=functions, db=db, folds=folds, from_scratch=from_scratch,
            processes=os.cpu_count() or 1,
        )  # fmt: skip
        print(*report.lines(), sep="\n")
    if rules:
        from gleanery.explore.labelling import train_from_rules

        print(*train_from_rules(rules, output, folds).lines(), sep="\n")
    typer.echo(f"Saved the model. Use it with --model {output}", err=True)
