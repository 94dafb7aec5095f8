"""A site's API calls, by the shape of the addresses that they stand in for."""

from collections.abc import Mapping
from typing import Any

from gleanery.crawl.api.call import ApiCall, scripts_of
from gleanery.crawl.api.learning import learn_call
from gleanery.crawl.fetcher import Fetcher
from gleanery.crawl.results import Failure, Fetched, Unchanged
from gleanery.logs import logger
from gleanery.page.urls import url_key

_MAX_MISSES = 3  # pages of a shape on which no call is found, before none is looked for
_log = logger(__name__)


class ApiCalls:
    """Only a site with no recipe `may_learn` a first call for a shape: a recipe's rules would not fit the answers."""

    def __init__(self, memory: Mapping[str, Any], may_learn: bool) -> None:
        self._may_learn = may_learn
        self._calls = {shape: ApiCall.model_validate(call) for shape, call in memory.items()}
        self._misses: dict[str, int] = {}

    def memory(self) -> dict[str, Any]:
        return {shape: call.model_dump() for shape, call in self._calls.items()}

    def with_hints(self, answer: Fetched) -> Fetched:
        """Return a later page of a list as its first page is read."""
        call = next((call for call in self._calls.values() if call.is_asked_by(answer.url)), None)
        return call.page_from(answer, None) if call else answer

    async def page(self, fetcher: Fetcher, shape: str, shell: Fetched) -> Fetched | Failure | None:
        """Return the page from the API alone; None if it needs the browser."""
        call = self._calls.get(shape)
        if call is None or call.scripts != scripts_of(shell.page):
            return None
        if not (call.is_confirmed or call.learned_on == shell.url) or not (url := call.url_for(shell.url)):
            return None
        answer = await fetcher.fetch(url)
        if isinstance(answer, Failure) and answer.reason.is_transient and answer.status not in (401, 403):
            return Failure(shell.url, answer.reason, f"while it loaded its data, {answer.detail}", answer.status)
        if page := _page_from(answer, call, shell):
            return page
        _log.debug("%s: the answer of %s is not as it was, so the page is rendered", shell.url, url)
        return None

    async def learn(self, fetcher: Fetcher, shape: str, shell: Fetched, rendered: Fetched) -> Fetched:
        """Learn the call behind the rendered page, and return the page that it gives; or else the rendered one."""
        former = self._calls.get(shape)
        if not former and (not self._may_learn or self._misses.get(shape, 0) >= _MAX_MISSES):
            return rendered
        call = learn_call(shell, rendered)
        url = call and call.url_for(shell.url)
        # The script may have sent headers that the answer depends on, so it is asked for once more, without them.
        page = _page_from(await fetcher.fetch(url), call, shell) if call and url else None
        if call is None or page is None:
            self._misses[shape] = self._misses.get(shape, 0) + 1
            return rendered
        if former := self._calls.get(shape):
            is_foretold = url_key(former.url_for(shell.url) or "") == url_key(url or "") and former.menu == call.menu
            call.is_confirmed = is_foretold and (former.is_confirmed or former.learned_on != shell.url)
            if is_foretold:
                call.url, call.formats = former.url, former.formats | call.formats
                call.links = former.links | call.links
        _log.debug("%s: its records come from %s", shell.url, url)
        self._calls[shape] = call
        return page


def _page_from(answer: Fetched | Unchanged | Failure, call: ApiCall, shell: Fetched) -> Fetched | None:
    return call.page_from(answer, shell) if isinstance(answer, Fetched) and call.fits(answer) else None
