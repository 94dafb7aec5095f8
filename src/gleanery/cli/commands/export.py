"""The `export` command."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option


def export(
    project: Annotated[Path, Option(metavar="DIR", help="The project's folder.")] = Path(),
    format: Annotated[
        Literal["jsonl", "csv", "xlsx", "parquet", "warc"] | None,
        Option(help="warc gives the stored pages. Default: what --output ends in, or jsonl."),
    ] = None,
    output: Annotated[Path | None, Option(metavar="PATH", help="A file; for csv and parquet also a folder.")] = None,
    db: Annotated[str | None, Option(metavar="URL", help="The database, with its password if needed.")] = None,
    table: Annotated[str | None, Option(metavar="NAME", help="Only this table.")] = None,
    site: Annotated[str | None, Option(metavar="NAME", help="Only what this site shows.")] = None,
    one_per_group: Annotated[bool, Option("--one-per-group", help="One record for each set of duplicates.")] = False,
) -> None:
    """Write the current records to standard output or a file.

    JSON Lines are nested as the schema is. The other formats have a file or a sheet for each table.
    """
    from gleanery.pipeline.export import export

    for note in export(project, output, format=format, db=db, table=table, site=site, one_per_group=one_per_group):
        typer.echo(note, err=True)
