"""Lists whose pages are turned by a click. Each keeps its tab, which stays one page ahead of the crawl."""

import html
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from gleanery.crawl.addresses import parse_address
from gleanery.crawl.results import Fetched
from gleanery.logs import logger
from gleanery.page.page import NEXT_MARK
from gleanery.page.paging import next_control

if TYPE_CHECKING:
    from gleanery.crawl.browser.tab import Tab

_MAX_OPEN = 12  # past it a list loses its tab, and is turned again from its first page
_log = logger(__name__)


@dataclass
class _OpenList:
    """`tab` shows the page `number`. It is None if the list has no such page."""

    tab: "Tab | None"
    number: int


class OpenLists:
    """A list is known by the address of its first page."""

    def __init__(self, close: Callable[["Tab"], Awaitable[None]]) -> None:
        self._lists: dict[str, _OpenList] = {}
        self._close = close

    def next_number(self, first: str) -> int | None:
        """Return the number of the page that the list's tab shows."""
        return self._lists[first].number if first in self._lists else None

    def take(self, first: str) -> "Tab | None":
        """Hand over the list's tab, unless the list has ended."""
        return self._lists.pop(first).tab if self._lists[first].tab else None

    def holds(self, tab: "Tab") -> bool:
        return any(found.tab is tab for found in self._lists.values())

    async def linked_onward(self, tab: "Tab", shown: Fetched) -> Fetched:
        """Turn the tab's page if it has a pager, and return what it showed with a link to the next page."""
        address = parse_address(shown.url)
        first, following = str(address._replace(page=1)), address._replace(page=address.page + 1)
        control = next_control(shown.page, following.page)
        has_turned = control is not None and await tab.turn(shown.page, control)
        url = has_turned and (tab.network.leaving_for or str(following))
        if url == str(following) or address.page > 1:
            await self._keep(first, _OpenList(tab if url == str(following) else None, following.page))
        if control is None:
            return shown
        _log.debug("%s: its pager %s", shown.url, f"leads to {url}" if url else "brings nothing new")
        href = f' rel="next" href="{html.escape(url)}"' if url else ""
        return replace(shown, body=tab.with_tag(shown.body, f'<link id="{NEXT_MARK}"{href}>'))

    async def _keep(self, first: str, found: _OpenList) -> None:
        dropped = [self._lists.pop(first, None)]
        self._lists[first] = found
        with_tabs = [url for url, other in self._lists.items() if other.tab]
        dropped += [self._lists.pop(url) for url in with_tabs[:-_MAX_OPEN]]
        for other in dropped:
            if other and other.tab:
                await self._close(other.tab)
