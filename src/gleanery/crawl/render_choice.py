"""`--render auto`: the browser is tried on pages that look built by scripts, and kept where it adds something."""

import asyncio
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from gleanery.crawl.addresses import parse_address
from gleanery.crawl.api.calls import LOADS, ApiCalls
from gleanery.crawl.browser.load_more import has_load_more
from gleanery.crawl.fetcher import Fetcher
from gleanery.crawl.results import BrowserMissing, Failure, Fetched, Reason
from gleanery.explore.urls.patterns import parse_url, spell
from gleanery.logs import logger
from gleanery.page import Page
from gleanery.page.page import NEXT_MARK
from gleanery.page.paging import next_control
from gleanery.page.text import UNSEEN_TAGS, lines_of
from gleanery.page.urls import route_of
from gleanery.recipe.api import ApiCall

_LOOKS, _TRIALS, _RECHECKS = 8, 2, 10  # for each shape of address
_TRIALS_OF_A_SITE = 12
_NAMES_ONE_PAGE = re.compile(r"\d|-.*-|[^ -~]")
_AROUND_THE_CONTENT = UNSEEN_TAGS | {"head", "nav", "header", "footer", "aside"}
_LITTLE_TEXT, _NO_TEXT = 300, 40  # bytes of UTF-8, which weighs scripts more evenly than words or characters do
_SCRIPTS = "script:not([type*=json i])"
_HOLDERS = "main, app-root, :is(div, section, ul, ol, tbody, table)[id]"
_HOLDER_NAME = re.compile(r"(?:app|app-root|root|__next|__nuxt|main|content)$|.*(?:results|list|items|products)", re.I)
_WRITES_MARKUP = re.compile(r"document\.write|innerHTML|insertAdjacentHTML|\.(?:append|appendChild|html)\(")
_ENDLESS = "[class*=infinite i], [id*=infinite i], [data-infinite-scroll], [hx-trigger*=revealed], [id*=sentinel i]"
_LOADS_ON_SCROLL = re.compile(r"IntersectionObserver|['\".n]scroll['\"(\s=]")
_log = logger(__name__)


class RenderChoice:
    """`advice` says what to install, once a page has looked as if it needs a browser and there was none."""

    def __init__(
        self, memory: Mapping[str, Any] = {}, calls: Mapping[str, ApiCall] = {}, *, may_learn_api: bool = False
    ) -> None:
        self.advice: str | None = None
        self.is_record_page: Callable[[str], bool] = lambda url: False
        """A pager on such a page turns only its comments or pictures."""
        self.api = ApiCalls(calls, memory.get("scripts", {}), may_learn_api)
        self._rendered: set[str] = set(memory.get("rendered", ()))
        self._looks: Counter[str] = Counter()
        self._in_vain: Counter[str] = Counter()
        self._proven: set[str] = set()
        self._paged: set[str] = set()
        self._turned_by_clicks: set[str] = set()
        self._list_locks = defaultdict[str, asyncio.Lock](asyncio.Lock)

    def memory(self) -> dict[str, Any]:
        """Only where the browser helps: elsewhere each harvest looks again, since a redesign may change that."""
        return {"rendered": sorted(self._rendered)} | ({"scripts": dict(self.api.scripts)} if self.api.scripts else {})

    async def best(
        self, fetcher: Fetcher, fetched: Fetched, count: Callable[[Page], int] | None = None
    ) -> Fetched | Failure:
        """Return the page, rendered if that is worth it. `count` says how much a recipe reads from a page."""
        if fetched.rendered or fetched.page.is_json:
            return fetched
        shape = _shape_of(fetched.url)
        if direct := await self.api.page(fetcher, shape, fetched):
            return direct
        if fetcher.settings.render == "never":
            return fetched
        result = await self._rendered_if_better(fetcher, shape, fetched, count)
        if isinstance(result, Fetched) and result.exchanges and result.url == fetched.url:
            result = await self.api.learn(fetcher, shape, fetched, result)
        if isinstance(result, Fetched) and result.rendered and not result.page.is_json and _leads_on(result.page):
            self._turned_by_clicks.add(fetched.url)
        return result

    async def later_page(self, fetcher: Fetcher, url: str) -> Fetched | Failure | None:
        """Return a later page of a list that its API gives; None for any other address."""
        address = parse_address(url)
        first = str(address._replace(page=1))
        if address.page == 1 or fetcher.settings.render == "always" or _shape_of(first) not in self.api.calls:
            return None
        async with self._list_locks[first]:
            if first in self._turned_by_clicks and not self.api.list_at(first):
                return None
            if not (listed := self.api.list_at(first)) or listed.has_given(address.page):
                shell = await fetcher.fetch(first)
                start = await self.best(fetcher, shell) if isinstance(shell, Fetched) else shell
                if isinstance(start, Failure):
                    return replace(start, url=url)
                if not (listed := self.api.list_at(first)):
                    return None
            if page := await listed.page(address.page):
                return page
        shown = await fetcher.fetch(url)
        unlike = Failure(url, Reason.BAD_RESPONSE, "its API's answer is unlike the others; try --render always")
        return shown if isinstance(shown, Fetched) else unlike

    async def _rendered_if_better(
        self, fetcher: Fetcher, shape: str, fetched: Fetched, count: Callable[[Page], int] | None
    ) -> Fetched | Failure:
        plain = fetched
        if route_of(fetched.url):  # without its scripts, it is the page that has the route
            plain = replace(fetched, url=fetched.url.partition("#")[0])
            if _shape_of(plain.url) in self._rendered:
                return await fetcher.render(fetched)
        if shape in self._rendered or shape in self.api.calls:
            rendered = await fetcher.render(fetched)
            if count is not None and isinstance(rendered, Fetched):
                self._reconsider(shape, fetched.page, rendered.page, count)
            return rendered
        has_pager = not self.is_record_page(fetched.url) and self._has_pager(shape, fetched.page)
        if not has_pager and not self._deserves_trial(shape, fetched.page):
            return plain
        try:
            rendered = await fetcher.render(fetched)
        except BrowserMissing as missing:
            self.advice = f"Records may be missing: {fetched.url} looks as if scripts add to it. {missing}"
            return plain
        if isinstance(rendered, Failure) and rendered.reason is Reason.UNAUTHORIZED:
            return rendered
        if isinstance(rendered, Failure) and has_pager:
            return plain
        if isinstance(rendered, Fetched) and _adds_something(fetcher, fetched.page, rendered.page, count):
            _log.debug("%s: the browser adds to it, so pages like %s are rendered", fetched.url, shape)
            self._rendered.add(shape)
        elif isinstance(rendered, Fetched) and (has_pager or _leads_on(rendered.page)):
            self._in_vain[shape] += not _leads_on(rendered.page)
            return rendered
        else:
            _log.debug("%s: the browser adds nothing to it", fetched.url)
            self._in_vain[shape] += 1
        return rendered if shape in self._rendered else plain

    def _has_pager(self, shape: str, page: Page) -> bool:
        """Return whether only a browser can turn the page. Of a shape with no pager, few pages are looked at."""
        if self.advice or (shape not in self._paged and self._looks[shape] >= _LOOKS):
            return False
        control = next_control(page)
        if control is None or (not control.is_sure and self._in_vain[shape] >= _TRIALS):
            return False
        self._paged.add(shape)
        return True

    def _deserves_trial(self, shape: str, page: Page) -> bool:
        if self.advice or self._in_vain[shape] >= _TRIALS or self._looks[shape] >= _LOOKS:
            self._looks[shape] += 1
            return False
        if looks_scripted(page) and (self._in_vain.total() < _TRIALS_OF_A_SITE or _text_size(page) < _NO_TEXT):
            return True
        self._looks[shape] += 1
        return False

    def _reconsider(self, shape: str, plain: Page, rendered: Page, count: Callable[[Page], int]) -> None:
        """The text or the links that won the browser its place may prove, once there is a recipe, to be no records."""
        if shape in self._proven or not (found := count(rendered)):
            return
        if found > count(plain) or _leads_on(rendered):
            self._proven.add(shape)
            return
        self._in_vain[shape] += 1
        if self._in_vain[shape] >= _RECHECKS:
            self._rendered.discard(shape)


def _leads_on(rendered: Page) -> bool:
    return rendered.document.select_one(f"link#{NEXT_MARK}[href]") is not None


def _shape_of(url: str) -> str:
    """A stand-in for the template that is known before the page is: the first folder, the depth, the query's names."""
    address = parse_url(url)
    folders = ["*" if index or _NAMES_ONE_PAGE.search(name) else name for index, name in enumerate(address.segments)]
    return spell(folders, dict.fromkeys((name, "*") for name, _ in address.parameters))


def looks_scripted(page: Page) -> bool:
    scripts = page.document.select(_SCRIPTS)
    if not scripts:
        return False
    code = "\n".join(script.text for script in scripts)
    writes, loads, size = _WRITES_MARKUP.search(code), LOADS.search(code), _text_size(page)
    if size < _NO_TEXT or (size < _LITTLE_TEXT and (writes or page.document.select_one("noscript"))):
        return True
    for holder in page.document.select(_HOLDERS):
        name = holder.attr("id") or holder.tag
        awaited = _HOLDER_NAME.match(name) or size < _LITTLE_TEXT or (writes and loads and name in code)
        if awaited and not holder.select_one("a, img, input, iframe") and len(holder.text.strip()) < _NO_TEXT:
            return True
    endless = page.document.select_one(_ENDLESS) or (writes and loads and _LOADS_ON_SCROLL.search(code))
    return bool(endless) or has_load_more(page)


def _adds_something(fetcher: Fetcher, plain: Page, rendered: Page, count: Callable[[Page], int] | None) -> bool:
    if count is not None and (counts := (count(plain), count(rendered))) != (0, 0):
        return counts[1] > counts[0]
    # A consent banner or a row of suggestions adds a little of both to any page.
    before, after = (_content_links(fetcher, page) for page in (plain, rendered))
    size = _text_size(plain)
    return len(after - before) > len(before) / 2 or _text_size(rendered) > 1.5 * size + min(size, _NO_TEXT)


def _content_links(fetcher: Fetcher, page: Page) -> set[str]:
    around = page.document.select(":is(nav, header, footer, aside) a[href]")
    in_menus = {page.link_to(link.attr("href") or "") for link in around}
    return {link.url for link in fetcher.links(page)[0] if link.url not in in_menus}


def _text_size(page: Page) -> int:
    return sum(len(line.encode()) for line in lines_of(page.document, without=_AROUND_THE_CONTENT))
