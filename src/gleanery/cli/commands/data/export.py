"""The `export` command."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option, echo

from gleanery.cli.options import Db, Project, Site


def export(
    project: Project = Path(),
    format: Annotated[
        Literal["jsonl", "csv", "xlsx", "parquet", "markdown", "warc"] | None,
        Option(help="markdown and warc give the pages. Default: what --output ends in, or jsonl."),
    ] = None,
    output: Annotated[
        Path | None, Option(metavar="PATH", help="A file; for csv, parquet and markdown also a folder.")
    ] = None,
    db: Db = None,
    table: Annotated[str | None, Option(metavar="NAME", help="Only this table.")] = None,
    site: Site = None,
    one_per_group: Annotated[bool, Option("--one-per-group", help="One record for each set of duplicates.")] = False,
) -> None:
    """Write the current records, or the pages as Markdown, to standard output or a file.

    JSON Lines are nested as the schema is. CSV, XLSX and Parquet have a file or a sheet for each table.
    """
    from gleanery.api.export import export

    for note in export(project, output, format=format, db=db, table=table, site=site, one_per_group=one_per_group):
        echo(note, err=True)
