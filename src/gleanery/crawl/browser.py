"""The system's Chromium, started when the first page needs it."""

import asyncio
import contextlib
import os
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from gleanery.crawl.client import Client
from gleanery.crawl.relay import Relay
from gleanery.crawl.results import BrowserMissing, Fetched, FetchError, Reason
from gleanery.errors import MissingExtraError

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Playwright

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
        self._settings = client.settings
        self._relay = Relay(client)
        self._tabs = asyncio.Semaphore(min(client.settings.concurrency, _MAX_TABS))
        self._driver: Playwright | None = None
        self._starting: asyncio.Task[BrowserContext] | None = None

    async def render(self, fetched: Fetched, stay: bool = False) -> Fetched:
        limits = self._settings.limits
        async with self._tabs:
            context = await self._context()

            from playwright.async_api import Error

            from gleanery.crawl.tab import Tab

            page = None
            try:
                async with asyncio.timeout(limits.render_seconds + min(limits.render_seconds, _SECONDS_TO_FINISH)):
                    page = await context.new_page()
                    return await Tab(page, fetched, self._relay, limits).render(stay)
            except TimeoutError:
                raise FetchError(Reason.TIMEOUT, f"its scripts ran for over {limits.render_seconds:g} s") from None
            except Error as error:
                raise FetchError(Reason.RENDERING, f"the browser failed ({_first_line(error.message)})") from None
            finally:
                if page is not None:
                    # After Ctrl-C the driver is gone too, and Playwright says so with a bare Exception.
                    with contextlib.suppress(Exception):
                        await asyncio.wait_for(page.close(), _SECONDS_TO_FINISH)

    async def close(self) -> None:
        if self._starting is not None:
            await asyncio.gather(self._starting, return_exceptions=True)
        if self._driver is not None:
            await self._driver.stop()  # which closes its browsers

    async def _context(self) -> "BrowserContext":
        if self._starting is None or self._has_crashed(self._starting):
            self._starting = asyncio.create_task(self._start())
        # A start that was broken off half way would leave a browser that nobody closes.
        return await asyncio.shield(self._starting)

    @staticmethod
    def _has_crashed(started: "asyncio.Task[BrowserContext]") -> bool:
        browser = started.result().browser if started.done() and not started.exception() else None
        return browser is not None and not browser.is_connected()

    async def _start(self) -> "BrowserContext":
        try:
            from playwright.async_api import Error, async_playwright
        except ImportError:
            raise BrowserMissing(str(MissingExtraError("Rendering JavaScript", "browser"))) from None
        program = find_chromium(self._settings.browser)
        self._driver = self._driver or await async_playwright().start()
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium's sandbox refuses to run as root
        try:
            browser = await self._driver.chromium.launch(
                executable_path=program, args=_NO_NETWORK, chromium_sandbox=self._settings.sandbox and not is_root
            )
            return await browser.new_context(
                user_agent=self._settings.user_agent, service_workers="block", accept_downloads=False
            )
        except Error as error:
            advice = " If this system allows it no sandbox, set `sandbox: false`." * ("sandbox" in error.message)
            raise BrowserMissing(f"{program} does not start ({_first_line(error.message)}).{advice}") from None


def _first_line(message: str) -> str:
    return message.partition("\n")[0][:200]
