"""Puts the app together: the API's routers, the front end's files, and the guards around them."""

import mimetypes
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from gleanery.web import annotator
from gleanery.web.api import cluster, health, history, jobs, project, recipes, records, schemas, search, sites, tables
from gleanery.web.guards import API, Guard
from gleanery.web.problems import RESPONSES, explain_errors
from gleanery.web.sessions import Sessions
from gleanery.web.workspace import Workspace

_STATIC = Path(__file__).parent / "static"
# A table's name may hold a slash, so the history's longer routes come before those of the records.
_PARTS = (project, sites, health, schemas, jobs, recipes, tables, history, records, search, cluster, annotator)


def create_app(workspace: Workspace, token: str | None = None) -> FastAPI:
    app = FastAPI(
        title="Gleanery",
        version=version("gleanery"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.workspace, app.state.token, app.state.sessions = workspace, token, Sessions(token or "")
    explain_errors(app)
    app.add_middleware(Guard, token=token, sessions=app.state.sessions)
    for part in _PARTS:
        app.include_router(part.router, prefix=API, responses=RESPONSES)

    @app.get("/", include_in_schema=False)
    def front_end() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    # On Windows the registry may call scripts plain text, and a browser then refuses them as modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=_STATIC))
    return app
