"""The arguments and options that several commands have, so that each means the same everywhere."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Project = Annotated[Path, Option(metavar="DIR", help="The project's folder. Default: this one.", show_default=False)]
Db = Annotated[str | None, Option(metavar="URL", help="The database, with its password if needed.")]
Pages = Annotated[list[Path], Argument(metavar="PAGES", help="Saved pages: files, folders or WARC files.")]
Examples = Annotated[
    Path | None, Option(metavar="FILE", help="Values as some pages show them: JSON Lines, CSV, XLSX or marked HTML.")
]
Model = Annotated[Path | None, Option(metavar="DIR", help="A folder that `train` wrote.")]
Site = Annotated[str | None, Option(metavar="NAME", help="Only this site, by its name in gleanery.yaml.")]
