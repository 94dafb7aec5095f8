"""A list that is read from its API. Its pages have the addresses that the browser would give them."""

import asyncio
from dataclasses import replace

from gleanery.crawl.addresses import parse_address
from gleanery.crawl.api.answers import extent_in, fits, page_from
from gleanery.crawl.api.paging import next_request
from gleanery.crawl.fetcher import Fetcher
from gleanery.crawl.request_templates import is_same, parts_of
from gleanery.crawl.results import Exchange, Failure, Fetched, Reason
from gleanery.page.json.extent import records_in
from gleanery.recipe.api import ApiCall

_PAST_THE_END = (400, 404, 410, 416, 422)


class ApiList:
    """It stays one answer ahead of the crawl, so a page links to a next one only if that has new records."""

    def __init__(self, fetcher: Fetcher, call: ApiCall, shell: Fetched, first: Exchange) -> None:
        self._fetcher, self._call, self._shell = fetcher, call, shell
        self._waiting: dict[int, Exchange | Failure] = {1: first}
        """The answers that no page has been made of yet."""
        self._last: Exchange | None = first
        self._length = 1
        self._records = _records_of(first.answer)
        self._lock = asyncio.Lock()

    def has_given(self, number: int) -> bool:
        return number <= self._length and number not in self._waiting

    async def page(self, number: int) -> Fetched | Failure | None:
        """Return the list's page; None if its answer is not as the call expects."""
        address = parse_address(self._shell.url)
        url, following = (str(address._replace(page=each)) for each in (number, number + 1))
        async with self._lock:
            while self._last and self._length <= number:
                await self._go_on(self._last)
        found = self._waiting.pop(number, None) or Failure(url, Reason.NOT_FOUND, "its list has no such page")
        if isinstance(found, Failure):
            return replace(found, url=url)
        if not fits(self._call, found.answer):
            return None
        return page_from(self._call, found.answer, self._shell, url, following if number < self._length else None)

    async def _go_on(self, last: Exchange) -> None:
        extent, url, self._last = extent_in(last.answer), self._shell.url, None
        if self._call.next is None or extent.has_more is False:
            return
        request = next_request(self._call.next, last, self._length + 1, parts_of(url), url)
        is_new = request and not is_same(request, last.request)
        answer = await self._fetcher.call(request, self._shell) if request and is_new else None
        if isinstance(answer, Failure) and (extent.has_more or answer.status not in _PAST_THE_END):
            self._add(answer)
        elif request and isinstance(answer, Fetched) and (new := _records_of(answer) - self._records):
            self._records |= new
            self._last = Exchange(request, answer)
            self._add(self._last)
        elif extent.has_more or (isinstance(answer, Fetched) and _is_an_error(answer)):
            self._add(Failure(url, Reason.BAD_RESPONSE, "the site's API broke the list off here"))

    def _add(self, found: Exchange | Failure) -> None:
        self._length += 1
        self._waiting[self._length] = found


def _records_of(answer: Fetched) -> set[int]:
    return {hash(repr(record)) for record in records_in(answer.page.data)}


def _is_an_error(answer: Fetched) -> bool:
    return not answer.page.is_json or extent_in(answer).has_failed
