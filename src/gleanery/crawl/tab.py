"""One page in the browser: load it, let it settle, and ask it for more until there is none."""

import asyncio
import contextlib
import time

from playwright.async_api import Error, Route
from playwright.async_api import Page as BrowserPage

from gleanery.crawl import load_more
from gleanery.crawl.relay import Relay
from gleanery.crawl.results import Fetched, FetchError, Reason, SiteStopped
from gleanery.crawl.settings import Limits
from gleanery.crawl.transport import Request
from gleanery.page.decoding import encoding_of
from gleanery.page.urls import url_key, web_url

_ASSETS, _DATA = ("script", "stylesheet"), ("xhr", "fetch")
_OURS_TO_SEND = ("host", "user-agent", "accept-encoding", "content-length", "connection")
_NOT_PASSED_BACK = ("content-encoding", "content-length", "transfer-encoding", "connection")
_LOOK_EVERY = 0.05
_QUIET_LOOKS = 8  # counted and not timed, so that a busy machine waits longer
_ANIMATED_LOOKS = 40  # a carousel or a clock never stops changing
_LONGEST_SETTLING = 30
_FRUITLESS_CLICKS = 3

_SIZE = "() => [document.getElementsByTagName('*').length, document.body?.textContent.length ?? 0]"
_SCROLL = """async () => {
  let moved = false;
  for (const box of document.querySelectorAll('html, body, main, section, div, ul, ol')) {
    if (box.scrollHeight <= box.clientHeight) continue;
    const before = box.scrollTop;
    box.scrollTo({top: box.scrollHeight, behavior: 'instant'});
    moved ||= box.scrollTop !== before;
  }
  // A page that fits in the window can't scroll, and may still be waiting for the event.
  if (!moved) window.dispatchEvent(new Event('scroll'));
  // The page hears of the scrolling only with the next frame.
  await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""
_CLICK = """([controls, wording, names, longest, lastWasFruitless]) => {
  const spent = (window.gleanerySpent ??= new WeakSet());
  if (lastWasFruitless) spent.add(window.gleaneryClicked);
  const control = [...document.querySelectorAll(controls)].findLast(node => {
    const label = (node.textContent || node.value || '').replace(/\\s+/g, ' ').trim();
    const fits = new RegExp(wording, 'i').test(label) || new RegExp(names, 'i').test(`${node.id} ${node.className}`);
    return fits && label.length <= longest && !node.disabled && !spent.has(node) && node.checkVisibility();
  });
  (window.gleaneryClicked = control)?.click();
  return Boolean(control);
}"""


class Tab:
    def __init__(self, page: BrowserPage, fetched: Fetched, relay: Relay, limits: Limits) -> None:
        self._page, self._fetched, self._relay, self._limits = page, fetched, relay, limits
        self._deadline = time.monotonic() + limits.render_seconds
        self._requests: set[asyncio.Task[object]] = set()
        self._opened = False
        self._leaving_for: str | None = None
        self._stopped: SiteStopped | None = None
        self._lost_data: FetchError | None = None

    async def render(self, stay: bool) -> Fetched:
        """The page in the end. If a script leaves at once and `stay` is false, an empty page at the new address."""
        await self._page.route("**/*", self._route)
        try:
            await self._page.goto(self._fetched.url, wait_until="commit", timeout=0)
            size = await self._settled_size()
            if self._leaving_for and not stay:
                return Fetched(self._leaving_for, b"")
            has_more = not await self._load_the_rest(size)
            markup = await self._page.content()
        finally:
            for request in self._requests:
                request.cancel()
        if trouble := self._stopped or self._lost_data:
            raise trouble
        # No ETag is kept: the HTML can stay the same while what its scripts load changes.
        body = markup.encode(errors="replace")
        url, nofollow = self._fetched.url, self._fetched.nofollow
        return Fetched(url, body, "text/html; charset=utf-8", nofollow=nofollow, rendered=True, has_more=has_more)

    async def _load_the_rest(self, size: list[int]) -> bool:
        """False if a limit ended it while it was still bringing more."""
        control = [load_more.CONTROLS, load_more.wording(), load_more.NAMES, load_more.LONGEST_LABEL]
        loads = fruitless = 0
        while loads < self._limits.load_more and time.monotonic() < self._deadline:
            clicked = fruitless < _FRUITLESS_CLICKS and await self._page.evaluate(_CLICK, [*control, fruitless > 0])
            if not clicked:
                await self._page.evaluate(_SCROLL)
            before, size = size, await self._settled_size()
            if size[0] > before[0] and size[1] > before[1]:
                loads, fruitless = loads + 1, 0
            elif clicked:
                fruitless += 1
            else:
                return True
        return not loads or fruitless > 0

    async def _settled_size(self) -> list[int]:
        """The count of elements and of characters, once nothing is loading and they have stopped changing."""
        end = min(time.monotonic() + _LONGEST_SETTLING, self._deadline)
        size: list[int] = await self._page.evaluate(_SIZE)
        quiet = idle = 0
        while quiet < _QUIET_LOOKS and idle < _ANIMATED_LOOKS and time.monotonic() < end:
            await asyncio.sleep(_LOOK_EVERY)
            before, size = size, await self._page.evaluate(_SIZE)
            idle = 0 if self._requests else idle + 1
            quiet = quiet + 1 if idle and size == before else 0
        return size

    async def _route(self, route: Route) -> None:
        task = asyncio.current_task()
        assert task is not None
        self._requests.add(task)
        try:
            with contextlib.suppress(Error, asyncio.CancelledError):  # the tab was closed meanwhile
                await self._answer(route)
        finally:
            self._requests.discard(task)

    async def _answer(self, route: Route) -> None:
        request, url = route.request, web_url(route.request.url)
        if request.is_navigation_request() and request.frame == self._page.main_frame:
            await self._navigate(route, url)
            return
        if url is None or request.resource_type not in _ASSETS + _DATA:
            await route.abort()
            return
        headers = {name: value for name, value in (await request.all_headers()).items() if name not in _OURS_TO_SEND}
        ours = Request(url, self._limits.body_bytes, headers, method=request.method, data=request.post_data_buffer)
        try:
            response = await self._relay.answer(ours, is_asset=request.resource_type in _ASSETS)
        except SiteStopped as stop:
            self._stopped = stop
            await route.abort()
        except FetchError as error:
            if error.reason is Reason.RATE_LIMITED:
                self._lost_data = FetchError(error.reason, f"while it loaded its data, {error.detail}", error.status)
            await (route.fulfill(status=error.status) if (error.status or 0) >= 400 else route.abort())
        else:
            passed = {
                name: ("\n" if name == "set-cookie" else ", ").join(response.headers.getall(name))
                for name in map(str.lower, response.headers)
                if name not in _NOT_PASSED_BACK
            }
            await route.fulfill(status=response.status, headers=passed, body=response.body)

    async def _navigate(self, route: Route, url: str | None) -> None:
        if not self._opened:
            self._opened = True
            encoding = encoding_of(self._fetched.body, self._fetched.content_type)
            await route.fulfill(body=self._fetched.body, content_type=f"text/html; charset={encoding}")
            return
        if url and url_key(url) != url_key(self._fetched.url) and route.request.method == "GET":
            self._leaving_for = url
        await route.fulfill(status=204)  # which a browser takes as "stay where you are"
