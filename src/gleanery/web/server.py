"""Binds the app to an address, and runs it."""

import re
import socket
from contextlib import closing
from pathlib import Path

import uvicorn

from gleanery.errors import GleaneryError, InputError
from gleanery.project.project import start_project
from gleanery.web.app import create_app
from gleanery.web.guards import is_loopback
from gleanery.web.workspace import Workspace

_TOKEN = re.compile(r"[\w.~+/=-]{16,}", re.ASCII)
_SECONDS_TO_FINISH = 5


class WebServer:
    """It listens from the moment that it is made, and answers once it runs. With port 0 it takes a free one."""

    def __init__(
        self, project: Path, db: str | None = None, *, host: str = "127.0.0.1", port: int = 0, token: str | None = None
    ) -> None:
        _check_token(token, host)
        self._socket = _listening(host, port)
        try:
            self.is_new_project = start_project(project, db)
        except BaseException:
            self._socket.close()
            raise
        shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.url = f"http://{f'[{shown}]' if ':' in shown else shown}:{self._socket.getsockname()[1]}"
        self._workspace = Workspace(project.resolve(), db)
        config = uvicorn.Config(
            create_app(self._workspace, token),
            lifespan="off",
            log_level="warning",
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Until Ctrl-C or `stop`. Its jobs end with it."""
        with closing(self._workspace.jobs), self._socket:
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def _check_token(token: str | None, host: str) -> None:
    if token is None and not is_loopback(host):
        raise InputError(
            f'Other machines could reach "{host}", so it needs a token. Set GLEANERY_TOKEN to a long random text.'
        )
    if token is not None and not _TOKEN.fullmatch(token):
        raise InputError("A token needs 16 or more characters: letters, digits and . _ ~ + / = -")


def _listening(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise GleaneryError(f"Can't listen on {host}, port {port}: {cause}. Choose another --port or --host.") from None
