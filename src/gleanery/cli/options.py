"""The arguments and options that several commands have, so that each means the same everywhere."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from gleanery.errors import InputError

if TYPE_CHECKING:
    from gleanery.schema import Schema

Project = Annotated[Path, Option(metavar="DIR", help="The project's folder. Default: this one.", show_default=False)]
Db = Annotated[str | None, Option(metavar="URL", help="The database, with its password if needed.")]
Pages = Annotated[list[str], Argument(metavar="PAGES", help="Files, folders, WARC files, or URLs with their scheme.")]
Delay = Annotated[float, Option(min=0, metavar="SECONDS", help="Between requests, for URLs.")]
SchemaName = Annotated[str | None, Option(metavar="NAME|FILE", help="A built-in schema, or a YAML file.")]
Fields = Annotated[
    str | None, Option(metavar="LIST", help='A schema in one line, such as "title, price:money, tags:text[]".')
]
Examples = Annotated[
    Path | None, Option(metavar="FILE", help="Values as some pages show them: JSON Lines, CSV, XLSX or marked HTML.")
]
Model = Annotated[Path | None, Option(metavar="DIR", help="A folder that `train` wrote.")]
Site = Annotated[str | None, Option(metavar="NAME", help="Only this site, by its name in gleanery.yaml.")]


def schema_from(schema: str | None, fields: str | None) -> "Schema | str | None":
    """Give what --schema or --fields says, for a function that takes a schema."""
    if fields is None:
        return schema
    if schema is not None:
        raise InputError("Give either --fields or --schema, not both.")
    from gleanery.schema.sources import schema_from_fields

    return schema_from_fields(fields, "--fields")


def _show_log(is_asked_for: bool) -> None:
    if is_asked_for:
        from gleanery.cli.log import show_log

        show_log()


Verbose = Annotated[
    bool, Option("--verbose", "-v", callback=_show_log, help="Print a line for each request and each decision.")
]
