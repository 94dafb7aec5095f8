"""The system's Chromium, started when the first page needs it."""

import asyncio
import contextlib
import os
import shutil
from collections.abc import AsyncIterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gleanery.crawl.browser.lists import OpenLists
from gleanery.crawl.forms import no_such_form
from gleanery.crawl.http.client import Client
from gleanery.crawl.http.relay import Relay
from gleanery.crawl.results import BrowserMissing, Fetched, FetchError, Reason
from gleanery.errors import MissingExtraError
from gleanery.logs import logger

if TYPE_CHECKING:
    from playwright.async_api import Playwright

    from gleanery.crawl.browser.cookie_sync import CookieSync
    from gleanery.crawl.browser.tab import Tab

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
# The browser has no network of its own: what the relay does not fetch for it, such as a WebSocket, goes nowhere.
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_MAX_TABS = 4
_SECONDS_TO_FINISH = 10
_log = logger(__name__)


def find_chromium(chosen: Path | None = None) -> str:
    if chosen is not None:
        if found := shutil.which(chosen.expanduser()):
            return found
        raise BrowserMissing(f"{chosen}: the setting `browser` names no program. Install Chromium, or correct it.")
    if found := next(filter(None, map(shutil.which, _PROGRAMS)), None):
        return found
    raise BrowserMissing(
        "Rendering JavaScript needs Chromium or Chrome. Install it (on Debian: apt-get install chromium), "
        "or give its path in the setting `browser`."
    )


class Browser:
    def __init__(self, client: Client) -> None:
        self._settings, self._cookies = client.settings, client.transport.cookies
        self._relay = Relay(client)
        self._tabs = asyncio.Semaphore(min(client.settings.concurrency, _MAX_TABS))
        self._driver: Playwright | None = None
        self._starting: asyncio.Task[CookieSync] | None = None
        self.lists = OpenLists(_close)

    async def render(self, fetched: Fetched, stay: bool = False) -> Fetched:
        """Return the page in the end; or, if a script leaves at once and not `stay`, an empty one where it goes."""
        async with self._tab(fetched) as tab:
            if tab.network.leaving_for and not stay:
                return Fetched(tab.network.leaving_for, b"")
            return await self._shown(tab, fetched.url, fetched.nofollow)

    async def turned(self, first: str, url: str) -> Fetched | None:
        """Return under `url` the page that the tab of this list shows; None if the list has ended."""
        if (waiting := self.lists.take(first)) is None:
            return None
        async with self._tab(waiting) as tab:
            return await self._shown(tab, url, nofollow=False)

    async def search(self, fetched: Fetched, values: Mapping[str, str], url: str) -> Fetched:
        """Send the page's form. Return the results under `url`, or an empty page at their own address."""
        async with self._tab(fetched) as tab:
            await _fill(tab, fetched, values)
            await tab.submit("forms")
            tab.network.check_loaded()
            if tab.network.leaving_for:
                return Fetched(tab.network.leaving_for, b"")
            return await self._shown(tab, url, fetched.nofollow)

    async def log_in(self, fetched: Fetched, values: Mapping[str, str]) -> tuple[Fetched, bool]:
        """Send the page's form; return the page that answers, and whether it shows the form still."""
        async with self._tab(fetched) as tab:
            await _fill(tab, fetched, values)
            tab.network.is_confined = True
            await tab.submit("all")
            tab.network.check_loaded()
            answer = Fetched(tab.network.url, await tab.markup(), "text/html; charset=utf-8", rendered=True)
            return answer, await tab.shows_form()

    async def _shown(self, tab: "Tab", url: str, nofollow: bool) -> Fetched:
        shown = await tab.snapshot(url, nofollow)
        if self._settings.login and (failure := tab.network.failure) and failure.status == 401:
            raise failure
        shown = shown if nofollow else await self.lists.linked_onward(tab, shown)
        exchanges, tab.network.exchanges = {each.request[:2]: each for each in tab.network.exchanges}, []
        return replace(shown, exchanges=tuple(exchanges.values()))

    @contextlib.asynccontextmanager
    async def _tab(self, source: "Fetched | Tab") -> AsyncIterator["Tab"]:
        """Open the page in a new tab, or go on with a list's. The tab is closed afterwards, unless a list keeps it."""
        limits = self._settings.limits
        async with self._tabs:
            cookies = await self._started()

            from playwright.async_api import Error

            from gleanery.crawl.browser.network import TabNetwork
            from gleanery.crawl.browser.tab import Tab

            tab = None if isinstance(source, Fetched) else source
            try:
                async with asyncio.timeout(limits.render_seconds + min(limits.render_seconds, _SECONDS_TO_FINISH)):
                    await cookies.to_browser()
                    if isinstance(source, Fetched):
                        _log.debug("%s: rendering", source.url)
                        page = await cookies.context.new_page()
                        session = await cookies.context.new_cdp_session(page)
                        tab = Tab(page, TabNetwork(session, source, self._relay, limits.body_bytes), limits)
                    assert tab
                    tab.start_clock()
                    if isinstance(source, Fetched):
                        await tab.open()
                    yield tab
                    await cookies.from_browser()
            except TimeoutError:
                raise FetchError(Reason.TIMEOUT, f"its scripts ran for over {limits.render_seconds:g} s") from None
            except Error as error:
                raise FetchError(Reason.RENDERING, f"the browser failed ({_first_line(error.message)})") from None
            finally:
                if tab and not self.lists.holds(tab):
                    await _close(tab)

    async def close(self) -> None:
        if self._starting is not None:
            await asyncio.gather(self._starting, return_exceptions=True)
        if self._driver is not None:
            await self._driver.stop()  # which closes its browsers

    async def _started(self) -> "CookieSync":
        if self._starting is None or self._has_crashed(self._starting):
            self._starting = asyncio.create_task(self._start())
        # A start that was broken off half way would leave a browser that nobody closes.
        return await asyncio.shield(self._starting)

    @staticmethod
    def _has_crashed(started: "asyncio.Task[CookieSync]") -> bool:
        browser = started.result().context.browser if started.done() and not started.exception() else None
        return browser is not None and not browser.is_connected()

    async def _start(self) -> "CookieSync":
        try:
            from playwright.async_api import Error, async_playwright

            from gleanery.crawl.browser.cookie_sync import CookieSync
        except ImportError:
            raise BrowserMissing(str(MissingExtraError("Rendering JavaScript", "browser"))) from None
        program = find_chromium(self._settings.browser)
        self._driver = self._driver or await async_playwright().start()
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium's sandbox refuses to run as root
        try:
            browser = await self._driver.chromium.launch(
                executable_path=program, args=_NO_NETWORK, chromium_sandbox=self._settings.sandbox and not is_root
            )
            context = await browser.new_context(
                user_agent=self._settings.user_agent, service_workers="block", accept_downloads=False
            )
            return CookieSync(context, self._cookies)
        except Error as error:
            advice = " If this system allows it no sandbox, set `sandbox: false`." * ("sandbox" in error.message)
            raise BrowserMissing(f"{program} does not start ({_first_line(error.message)}).{advice}") from None


async def _fill(tab: "Tab", fetched: Fetched, values: Mapping[str, str]) -> None:
    if await tab.fill(values):
        raise no_such_form(Fetched(fetched.url, await tab.markup(), "text/html; charset=utf-8").page, values)


async def _close(tab: "Tab") -> None:
    tab.network.stop()
    # After Ctrl-C the driver is gone too, and Playwright says so with a bare Exception.
    with contextlib.suppress(Exception):
        await asyncio.wait_for(tab.page.close(), _SECONDS_TO_FINISH)


def _first_line(message: str) -> str:
    return message.partition("\n")[0][:200]
