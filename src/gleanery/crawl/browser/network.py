"""Answers a tab's requests through the relay.

It speaks Chromium's own protocol: Playwright's routing never sees the request that follows a redirect.
"""

import asyncio
import contextlib
from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import Any, Literal

from playwright.async_api import CDPSession, Error

from gleanery.crawl.addresses import parse_address
from gleanery.crawl.http.relay import Relay
from gleanery.crawl.http.transport import Request
from gleanery.crawl.results import ApiRequest, Exchange, Fetched, FetchError, Reason, SiteStopped
from gleanery.page.decoding import encoding_of, is_json
from gleanery.page.json.extent import json_type
from gleanery.page.urls import url_key, web_url

_ASSETS, _DATA = ("Script", "Stylesheet"), ("XHR", "Fetch", "Preflight", "Other")
_OURS_TO_SEND = ("host", "user-agent", "accept-encoding", "content-length", "connection")
_NOT_PASSED_BACK = ("content-encoding", "content-length", "transfer-encoding", "connection")
_LOST = (Reason.RATE_LIMITED, Reason.SERVER_ERROR, Reason.TIMEOUT, Reason.CONNECTION, Reason.BAD_RESPONSE)

Navigation = Literal["none", "links", "forms", "all"]
"""What the tab may load in place of its page: nothing; itself again; also a form's answer; or anything."""


class TabNetwork:
    """`leaving_for` is an address that the page wanted to go to. `failure` is the last that its own site gave.

    Once a password has been typed, the tab `is_confined`: it may send data to the site's own hosts only.
    """

    def __init__(self, session: CDPSession, fetched: Fetched, relay: Relay, largest: int) -> None:
        self.pending: set[asyncio.Task[object]] = set()
        self.navigation: Navigation = "none"
        self.url = parse_address(fetched.url).url
        self.leaving_for: str | None = None
        self.failure: FetchError | None = None
        self.exchanges: list[Exchange] = []
        self.is_confined = False
        self._session, self._relay, self._largest = session, relay, largest
        self._first: Fetched | None = fetched
        self._main_frame = ""
        self._fatal: Exception | None = None

    async def start(self) -> None:
        self._session.on("Fetch.requestPaused", self._on_request)
        await self._session.send("Fetch.enable")

    def stop(self) -> None:
        for request in self.pending:
            request.cancel()

    def check(self) -> None:
        """Raise what keeps the page from being whole."""
        if self._fatal:
            raise self._fatal

    def check_loaded(self) -> None:
        """Raise a failure that may be why a click brought nothing."""
        self.check()
        if self.failure and self.failure.reason in _LOST:
            raise self.failure

    async def _on_request(self, event: dict[str, Any]) -> None:
        task = asyncio.current_task()
        assert task is not None
        self.pending.add(task)
        try:
            with contextlib.suppress(Error, asyncio.CancelledError):  # the tab was closed meanwhile
                if answer := await self._answer(event):
                    await self._session.send("Fetch.fulfillRequest", {"requestId": event["requestId"], **answer})
                else:
                    await self._session.send(
                        "Fetch.failRequest", {"requestId": event["requestId"], "errorReason": "Failed"}
                    )
        finally:
            self.pending.discard(task)

    async def _answer(self, event: dict[str, Any]) -> dict[str, Any] | None:
        asked, kind = event["request"], event["resourceType"]
        url, headers = web_url(asked["url"]), {name.lower(): value for name, value in asked["headers"].items()}
        if first := self._first:
            self._first, self._main_frame = None, event["frameId"]
            content_type = f"text/html; charset={encoding_of(first.body, first.content_type)}"
            return _fulfilment(200, [("Content-Type", content_type)], first.body)
        if self.is_confined and url and kind not in _ASSETS and not self._relay.is_on_site(url):
            return None
        if kind == "Document" and event["frameId"] == self._main_frame:
            is_redirect = "redirectedRequestId" in event
            if not (url and self._may_load(url, asked["method"], is_redirect) and self._relay.is_on_site(url)):
                return _fulfilment(204)  # which a browser takes as "stay where you are"
            self.url = url
        elif url is None or not _is_needed(kind, headers):
            return None
        data = b"".join(b64decode(part.get("bytes", "")) for part in asked.get("postDataEntries", ()))
        headers = {name: value for name, value in headers.items() if name not in _OURS_TO_SEND}
        request = Request(url, self._largest, headers, method=asked["method"], data=data or None)
        return await self._relayed(request, is_asset=kind in _ASSETS)

    def _may_load(self, url: str, method: str, is_redirect: bool) -> bool:
        if is_redirect or self.navigation == "all":
            return True
        if method != "GET":
            return self.navigation == "forms"
        if url_key(url) == url_key(self.url.partition("#")[0]):
            return self.navigation != "none"
        self.leaving_for = url
        return False

    async def _relayed(self, request: Request, is_asset: bool) -> dict[str, Any] | None:
        try:
            response = await self._relay.send(request, is_asset)
        except SiteStopped as stop:
            self._fatal = stop
            return None
        except FetchError as error:
            if not is_asset:
                self.failure = FetchError(error.reason, f"while it loaded its data, {error.detail}", error.status)
                self._fatal = self._fatal or (self.failure if error.reason is Reason.RATE_LIMITED else None)
            return _fulfilment(error.status) if error.status and error.status >= 400 else None
        content_type = response.headers.get("Content-Type")
        is_call = not is_asset and request.method in ("GET", "POST") and self._relay.is_on_site(request.url)
        if is_call and response.status == 200 and is_json(response.body, content_type):
            body = (request.data or b"").decode(errors="replace") if request.method == "POST" else None
            answer = Fetched(request.url, response.body, json_type(content_type, response.headers.items()))
            self.exchanges.append(Exchange(ApiRequest(request.url, body, request.headers), answer))
        return _fulfilment(response.status, response.headers.items(), response.body)


def _is_needed(kind: str, headers: dict[str, str]) -> bool:
    is_icon = kind == "Other" and headers.get("accept", "").startswith("image/")
    return kind in _ASSETS + _DATA and not is_icon and "prefetch" not in headers.get("sec-purpose", "")


def _fulfilment(status: int, headers: Iterable[tuple[str, str]] = (), body: bytes = b"") -> dict[str, Any]:
    passed = [
        {"name": name, "value": value}
        for name, value in headers
        if name.lower() not in _NOT_PASSED_BACK and value.isprintable()
    ]
    # Chromium refuses a status that it has no words for.
    return {"responseCode": status, "responsePhrase": "-", "responseHeaders": passed, "body": b64encode(body).decode()}
