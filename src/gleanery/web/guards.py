"""Who may ask, and what a browser may do with the answer."""

import hmac
import ipaddress
import re

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gleanery.web.problems import problem
from gleanery.web.sessions import Sessions

API = "/api/v1"

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?", re.ASCII)
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Guard:
    """With no token, only this machine's own names are answered: a stranger's name may have been pointed here."""

    def __init__(self, app: ASGIApp, token: str | None, sessions: Sessions) -> None:
        self._app, self._token, self._sessions = app, token, sessions

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await (self._refusal(HTTPConnection(scope)) or self._app)(scope, receive, with_headers)

    def _refusal(self, request: HTTPConnection) -> Response | None:
        host, path = request.headers.get("host", "").lower(), request.scope["path"]
        if not (named := _HOST.fullmatch(host)) or not (self._token or is_loopback(named[1] or named[2])):
            return problem("forbidden", "The Host is not this machine. To serve under another name, set a token.")
        if request.headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            return problem("forbidden", "The request comes from another Origin.")
        if path != "/" and request.headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return problem("forbidden", "The request comes from another site's page.")
        is_public = path == "/" or path.startswith("/static/")
        if self._token and not is_public and not _knows(request, self._token, self._sessions):
            message = "This server needs its token, as the header `Authorization: Bearer TOKEN`."
            return problem("unauthorized", message, headers={"WWW-Authenticate": "Bearer"})
        return None


def _knows(request: HTTPConnection, token: str, sessions: Sessions) -> bool:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return hmac.compare_digest(given.strip().encode(), token.encode())
    return sessions.has(request.cookies)
