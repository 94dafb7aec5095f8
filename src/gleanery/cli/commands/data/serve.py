"""The `serve` command."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option


def serve(
    project: Annotated[Path, Option(metavar="DIR", help="The project's folder; made if it is missing.")] = Path(),
    db: Annotated[str | None, Option(metavar="URL", help="postgresql://user@host/name, in place of SQLite.")] = None,
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8420,
    host: Annotated[str, Option(metavar="ADDRESS", help="Any but this machine's own needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, Option(metavar="TEXT", envvar="GLEANERY_TOKEN", help="What every user and program must know.")
    ] = None,
) -> None:
    """Run the web app and its JSON API."""
    from gleanery.cli.log import tell
    from gleanery.web.server import WebServer

    server = WebServer(project, db, host=host, port=port, token=token)
    if server.is_new_project:
        tell(f"Started a new project in {project.resolve()}.")
    tell(f"Gleanery is at {server.url} (Ctrl-C ends it)")
    with suppress(KeyboardInterrupt):
        server.run()
