"""One page in the browser: load it, let it settle, ask it for more, fill in its form, or turn its page."""

import asyncio
import re
import time
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from playwright.async_api import Error
from playwright.async_api import Page as BrowserPage

from gleanery.crawl.browser import load_more
from gleanery.crawl.browser.network import Navigation, TabNetwork
from gleanery.crawl.results import Fetched, FetchError, Reason
from gleanery.crawl.settings import Limits
from gleanery.page import Page
from gleanery.page.links import links_of
from gleanery.page.page import ROUTES_MARK
from gleanery.page.paging import CONTROLS, NextControl
from gleanery.page.text import lines_of

HTML = "text/html; charset=utf-8"

_LOOK_EVERY = 0.05
_QUIET_LOOKS = 8  # counted and not timed, so that a busy machine waits longer
_ANIMATED_LOOKS = 40  # a carousel or a clock never stops changing
_LONGEST_SETTLING = 30
_FRUITLESS_CLICKS = 3
_LINES_OF_AN_ERROR = 3
_SECONDS_TO_TURN = 5
_SCRIPT = (files(__package__) / "page.js").read_text("utf-8")
_HEAD = re.compile(rb"<head(?:\s[^>]*)?>")
_ONLY_A_POSITION = re.compile(r"\D{0,12}\d+(?:\s*\S{1,4}\s*\d+){1,2}\D{0,12}|\W*\d*\W*")  # Page 2 of 6


class Tab:
    def __init__(self, page: BrowserPage, network: TabNetwork, limits: Limits) -> None:
        self.page, self.network, self._limits = page, network, limits
        self._deadline = 0.0
        self._filled: list[str] = []
        self._shown: set[int] = set()

    @staticmethod
    def with_tag(body: bytes, tag: str) -> bytes:
        """Add a tag to the head of a rendered page."""
        return _HEAD.sub(lambda head: head[0] + tag.encode(), body, count=1)

    def start_clock(self) -> None:
        """Give the tab the time that one page may take."""
        self._deadline = time.monotonic() + self._limits.render_seconds

    async def open(self) -> None:
        await self.network.start()
        await self.page.goto(self.network.url, wait_until="commit", timeout=0)
        await self._settle()

    async def snapshot(self, url: str, nofollow: bool) -> Fetched:
        """Load all that the page loads on demand, and return it under this address."""
        has_more = not await self._load_the_rest()
        # No ETag is kept: the HTML can stay the same while what its scripts load changes.
        return Fetched(url, await self.markup(), HTML, nofollow=nofollow, rendered=True, has_more=has_more)

    async def markup(self) -> bytes:
        markup, has_routes = await self._call("snapshot")
        self.network.check()
        body: bytes = markup.encode(errors="replace")
        return self.with_tag(body, f'<meta name="{ROUTES_MARK}">') if has_routes else body

    async def fill(self, values: Mapping[str, str]) -> str | None:
        """Fill in the fields; return the name of one that the page lacks."""
        self._filled = list(values)
        missing: str | None = await self._call("fill", dict(values))
        return missing

    async def submit(self, navigation: Navigation) -> None:
        """Send the form that was filled in."""
        self._allow(navigation)
        if not await self._call("submit"):
            await self.page.keyboard.press("Enter")
        await self._settle()

    async def shows_form(self) -> bool:
        """Return whether the form that was filled in, or another with its fields, is in view."""
        return bool(await self._call("showsField", self._filled))

    async def turn(self, shown: Page, control: NextControl) -> bool:
        """Click the control of the page that is shown; return whether that brought anything new."""
        self._allow("forms" if control.is_sure else "links")
        self._note_content(shown)
        await self._call("click", [CONTROLS, control.place])
        await self._settle(overtime=_SECONDS_TO_TURN)
        if self.network.leaving_for or self._note_content(Page(await self.markup(), shown.url, content_type=HTML)):
            return True
        if self.network.pending and control.is_sure:
            raise FetchError(Reason.TIMEOUT, "its next page did not come in time")
        return False

    def _allow(self, navigation: Navigation) -> None:
        self.network.navigation, self.network.leaving_for, self.network.failure = navigation, None, None

    def _note_content(self, page: Page) -> bool:
        """Remember the page's texts and links; return whether any is new."""
        texts = {line for line in lines_of(page.document) if not _ONLY_A_POSITION.fullmatch(line)}
        new = set(map(hash, (*texts, *(link.url for link in links_of(page))))) - self._shown
        self._shown |= new
        if len(new) < _LINES_OF_AN_ERROR:
            self.network.check_loaded()
        return bool(new)

    async def _load_the_rest(self) -> bool:
        """Return False if a limit ended it while it was still bringing more."""
        control = [load_more.CONTROLS, load_more.wording(), load_more.NAMES, load_more.LONGEST_LABEL]
        loads = fruitless = 0
        size, rows, way, is_whole = await self._call("size"), await self._call("noteRows", True), "end", False
        while not is_whole and loads < self._limits.load_more and time.monotonic() < self._deadline:
            clicked = fruitless < _FRUITLESS_CLICKS and await self._call("loadMore", [*control, fruitless > 0])
            moved = not clicked and await self._call("scroll", way)
            before, size = size, await self._settled_size()
            rows_before, rows = rows, await self._call("noteRows")
            if rows and moved and way == "end":
                # The list shows only the rows that are in view, so the jump has passed over some.
                await self._call("scroll", "start")
                await self._settled_size()
                way = "step"
            elif rows > rows_before or (size[0] > before[0] and size[1] > before[1]):
                loads, fruitless = loads + 1, 0
            elif clicked:
                fruitless += 1
            else:
                is_whole = not (moved and way == "step")
        if rows:
            await self._call("restoreRows")
        return is_whole or not loads or fruitless > 0

    async def _settle(self, overtime: float = 0) -> None:
        self._deadline += overtime
        await self._settled_size()
        self.network.navigation = "none"

    async def _settled_size(self) -> list[int]:
        """Return the count of elements and of characters, once nothing is loading and they have stopped changing."""
        end = min(time.monotonic() + _LONGEST_SETTLING, self._deadline)
        size = [0, 0]
        quiet = idle = 0
        while quiet < _QUIET_LOOKS and idle < _ANIMATED_LOOKS and time.monotonic() < end:
            await asyncio.sleep(_LOOK_EVERY)
            try:
                before, size = size, await self._call("size")
            except Error as error:
                if "navigat" not in error.message:
                    raise
                quiet = 0
                continue
            idle = 0 if self.network.pending else idle + 1
            quiet = quiet + 1 if idle and size == before else 0
        return size

    async def _call(self, name: str, argument: object = None) -> Any:
        return await self.page.evaluate(f"argument => (\n{_SCRIPT}).{name}(argument)", argument)
