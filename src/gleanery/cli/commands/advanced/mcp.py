"""The `mcp` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from gleanery.cli.options import Db


def mcp(
    project: Annotated[Path, Option(metavar="DIR", help="The project's folder; made at the first harvest.")] = Path(),
    db: Db = None,
    allow_private: Annotated[
        bool, Option("--allow-private", help="Let the client name addresses on this machine and on private networks.")
    ] = False,
    delay: Annotated[
        float | None, Option(min=0, metavar="SECONDS", help="Between a harvest's requests to a host. Default: 1.")
    ] = None,
) -> None:
    """Serve an AI assistant by the Model Context Protocol, on standard input and output."""
    from gleanery.mcp_server import create_server

    create_server(project, db, allow_private=allow_private, delay=delay).run()
