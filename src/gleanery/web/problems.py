"""The one shape in which the API refuses or fails."""

from collections.abc import Mapping
from typing import Any, Literal

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from gleanery.errors import GleaneryError, InputError, NotFound
from gleanery.project.project import ProjectBusy
from gleanery.store.db.errors import StoreError

Code = Literal["invalid", "unauthorized", "forbidden", "not_found", "busy", "failed", "unavailable", "internal"]

_STATUSES: dict[Code, int] = {
    "invalid": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "busy": 409,
    "failed": 422,
    "internal": 500,
    "unavailable": 503,
}
_CODES: dict[type[GleaneryError], Code] = {
    NotFound: "not_found",
    InputError: "invalid",
    ProjectBusy: "busy",
    StoreError: "unavailable",
    GleaneryError: "failed",
}


class Problem(BaseModel):
    code: Code
    message: str = Field(description="What happened and what to do, for a person.")


class ErrorAnswer(BaseModel):
    error: Problem


RESPONSES: dict[int | str, dict[str, Any]] = {"default": {"model": ErrorAnswer, "description": "Refused, or failed."}}


def problem(code: Code, message: str, status: int | None = None, headers: Mapping[str, str] | None = None) -> Response:
    # A message may quote its input, and JSON can spell half a character that UTF-8 can't.
    answer = ErrorAnswer(error=Problem(code=code, message=message.encode(errors="replace").decode()))
    return Response(answer.model_dump_json(), status or _STATUSES[code], headers, "application/json")


def explain_errors(app: FastAPI) -> None:
    @app.exception_handler(GleaneryError)
    def on_purpose(_: Request, error: GleaneryError) -> Response:
        return problem(next(code for kind, code in _CODES.items() if isinstance(error, kind)), str(error))

    @app.exception_handler(RequestValidationError)
    def malformed(_: Request, error: RequestValidationError) -> Response:
        return problem("invalid", " ".join(map(_mistake, error.errors())))

    @app.exception_handler(HTTPException)
    def unrouted(request: Request, error: HTTPException) -> Response:
        code: Code = "not_found" if error.status_code == 404 else "invalid"
        return problem(code, f"{request.method} {request.url.path}: {error.detail}.", error.status_code, error.headers)

    @app.exception_handler(Exception)
    def unforeseen(_: Request, __: Exception) -> Response:
        return problem("internal", "Gleanery ran into a fault of its own. The server's output has the details.")


def _mistake(error: Mapping[str, Any]) -> str:
    if error["type"] == "json_invalid":
        return "The body is not JSON."
    where = ".".join(map(str, error["loc"][1:] or error["loc"]))
    return f"{where}: {error['msg'].removeprefix('Value error, ').rstrip('.')}."
