"""A site's API calls, by the shape of the addresses that they stand in for."""

import re
from collections import Counter
from collections.abc import Mapping
from hashlib import sha256

from gleanery.crawl.api.answers import extent_in, fits, values_in
from gleanery.crawl.api.learning import learn_call
from gleanery.crawl.api.lists import ApiList
from gleanery.crawl.fetcher import Fetcher
from gleanery.crawl.request_templates import filled, is_same, parts_of
from gleanery.crawl.results import ApiRequest, Exchange, Failure, Fetched, Reason
from gleanery.logs import logger
from gleanery.page import Page
from gleanery.page.json.extent import records_in
from gleanery.recipe.api import ApiCall

_MAX_MISSES = 3  # pages of a shape on which no call is found, before none is looked for
_QUOTED_PATH = re.compile(r"""["'`]((?:https?:/)?/[\w./-]+)""")
LOADS = re.compile(r"\bfetch\(|XMLHttpRequest|\$\.(?:ajax|get|getJSON|post)\(")
_ASKS_FOR_A_PART = re.compile("page|limit|size|offset|skip|first", re.IGNORECASE)
_log = logger(__name__)


class ApiCalls:
    """Only a site with no recipe `may_learn` a first call for a shape: a recipe's rules would not fit the answers.

    `calls` are for the recipe. `scripts` has a digest of each shape's scripts: when those change, so may what they do.
    """

    def __init__(self, calls: Mapping[str, ApiCall], scripts: Mapping[str, str], may_learn: bool) -> None:
        self.calls, self.scripts = dict(calls), dict(scripts)
        self._latest = dict(calls)
        self._may_learn = may_learn
        self._misses = Counter[str]()
        self._lists: dict[str, ApiList] = {}

    def list_at(self, url: str) -> ApiList | None:
        return self._lists.get(url)

    async def page(self, fetcher: Fetcher, shape: str, shell: Fetched) -> Fetched | Failure | None:
        """Return the page from the API alone; None if it needs the browser."""
        self._lists.pop(shell.url, None)
        if (call := self._latest.get(shape)) is None or call.only_for not in (None, shell.url):
            return None
        scripts = _digest_of_scripts(shell.page)
        if self.scripts.setdefault(shape, scripts) != scripts or not (request := _request_of(call, shell)):
            return None
        answer = await fetcher.call(request, shell)
        if isinstance(answer, Failure) and _would_stop_the_browser(answer):
            return Failure(shell.url, answer.reason, f"while it loaded its data, {answer.detail}", answer.status)
        if isinstance(answer, Fetched) and fits(call, answer) and not _may_have_a_pager(call, answer, shape):
            return await self._first_page(fetcher, call, shell, Exchange(request, answer))
        _log.debug("%s: the answer of %s is not as it was, so the page is rendered", shell.url, request.url)
        return None

    async def learn(self, fetcher: Fetcher, shape: str, shell: Fetched, rendered: Fetched) -> Fetched | Failure:
        """Learn the call behind the rendered page, and return the page that it gives; or else the rendered one."""
        if shape not in self._latest and (not self._may_learn or self._misses[shape] >= _MAX_MISSES):
            return rendered
        call = learn_call(shape, shell, rendered)
        if call and (request := _request_of(call, shell)):
            # The answer may depend on a header that is not kept, so it is asked for once more.
            answer = await fetcher.call(request, shell)
            seen = [each.answer for each in rendered.exchanges if is_same(each.request, request)]
            if isinstance(answer, Fetched) and seen and _shown_in(call, answer) == _shown_in(call, seen[0]):
                _log.debug("%s: its records come from %s", shell.url, request.url)
                call = self._keep(shape, call, shell)
                return await self._first_page(fetcher, call, shell, Exchange(request, answer)) or rendered
        self._misses[shape] += 1
        return rendered

    async def _first_page(
        self, fetcher: Fetcher, call: ApiCall, shell: Fetched, first: Exchange
    ) -> Fetched | Failure | None:
        listed = ApiList(fetcher, call, shell, first)
        if call.next:
            self._lists[shell.url] = listed
        return await listed.page(1)

    def _keep(self, shape: str, call: ApiCall, shell: Fetched) -> ApiCall:
        former, scripts = self._latest.get(shape), _digest_of_scripts(shell.page)
        if former and _foretells(former, call, shell):
            is_optional = self.scripts.get(shape) == scripts  # a value that only some records have
            call = former.model_copy(update={
                "only_for": former.only_for if former.only_for == shell.url else None,
                "next": former.next or call.next,
                "most": None if former.next or call.next else max(former.most or 0, call.most or 0) or None,
                "shown": tuple(path for path in call.shown if path in former.shown or not is_optional),
                "formats": former.formats | call.formats,
                "links": former.links | call.links,
            })  # fmt: skip
        self._latest[shape], self.scripts[shape] = call, scripts
        # Where no page foretells another, each would make a new version of the recipe.
        kept = self.calls.get(shape)
        if not (kept and kept.only_for and call.only_for) or kept.only_for == call.only_for:
            self.calls[shape] = call
        return call


def _would_stop_the_browser(failure: Failure) -> bool:
    """Any other failure may mean that the API has changed."""
    is_shut_out = failure.reason in (Reason.UNAUTHORIZED, Reason.FORBIDDEN)
    return failure.reason is Reason.ROBOTS or (failure.reason.is_transient and not is_shut_out)


def _request_of(call: ApiCall, shell: Fetched) -> ApiRequest | None:
    return filled(ApiRequest(call.url, call.body, call.headers), parts_of(shell.url), shell.url)


def _foretells(former: ApiCall, call: ApiCall, shell: Fetched) -> bool:
    turns_alike = not (former.next and call.next) or former.next == call.next
    is_alike = turns_alike and former.menu == call.menu and former.headers.keys() == call.headers.keys()
    return is_alike and is_same(_request_of(former, shell), _request_of(call, shell))


def _may_have_a_pager(call: ApiCall, answer: Fetched, shape: str) -> bool:
    """A list that had one page may have more now, or in another category."""
    extent, count = extent_in(answer), len(records_in(answer.page.data))
    if call.next or not any("[]" in path for path in call.shown):
        return False
    if call.most is None or extent.has_more is not None:
        return bool(extent.has_more)
    if extent.total is not None:
        return extent.total > count
    may_be_full = "*" in shape or _ASKS_FOR_A_PART.search(f"{call.url} {call.body}") is not None
    return count > call.most or (count == call.most > 1 and may_be_full)


def _shown_in(call: ApiCall, answer: Fetched) -> list[object]:
    return [value for path, value in values_in(answer.page.data) if path in call.shown]


def _digest_of_scripts(page: Page) -> str:
    """Of the scripts' addresses, and of those that inline scripts may load, without the page's own parts."""
    own = set(parts_of(page.url or "").values())
    names: list[str] = []
    for script in page.document.select("script"):
        if source := script.attr("src"):
            names.append(source)
        elif LOADS.search(code := script.text):
            names += (part for path in _QUOTED_PATH.findall(code) for part in path.split("/") if part not in own)
    return sha256(" ".join(sorted(set(names))).encode(errors="replace")).hexdigest()[:16]
