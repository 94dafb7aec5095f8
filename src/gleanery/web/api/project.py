"""The served project, and signing in to it."""

from importlib.metadata import version

from fastapi import APIRouter, Request, Response

from gleanery.project.project import is_busy
from gleanery.store.revision import revision_of
from gleanery.web.api.shapes import Answer
from gleanery.web.workspace import Served

router = APIRouter(tags=["project"])


class Project(Answer):
    name: str
    folder: str
    database: str
    """A file, or an address without its password."""
    busy: bool
    """Whether a process is writing to the project's folder."""
    revision: str
    """It differs once the records may have changed."""
    has_token: bool
    version: str
    """Gleanery's."""


@router.get("/project")
def get_project(workspace: Served, request: Request) -> Project:
    with workspace.reading() as project, project.database.snapshot() as connection:
        return Project(
            name=project.folder.name,
            folder=str(project.folder),
            database=project.database.name,
            busy=is_busy(project.folder),
            revision=revision_of(connection),
            has_token=request.app.state.token is not None,
            version=version("gleanery"),
        )


@router.post("/session", status_code=204)
def sign_in(request: Request, response: Response) -> None:
    """Exchanges the token for a cookie, which a browser also sends for frames and images."""
    if request.app.state.token:
        sessions = request.app.state.sessions
        is_secure = request.headers.get("origin", "").startswith("https:")
        response.set_cookie(sessions.cookie_name, sessions.begin(), httponly=True, samesite="strict", secure=is_secure)


@router.delete("/session", status_code=204)
def sign_out(request: Request, response: Response) -> None:
    """The cookie is worth nothing afterwards, also to whoever has a copy of it."""
    if request.app.state.token:
        request.app.state.sessions.end(request.cookies)
        response.delete_cookie(request.app.state.sessions.cookie_name, httponly=True, samesite="strict")
