"""How a page asks its API for the next part of a list: learned from its first two requests."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gleanery.crawl.api.answers import values_in
from gleanery.crawl.request_templates import NEXT, filled, is_same, template_of
from gleanery.crawl.results import ApiRequest, Exchange
from gleanery.page.json.extent import records_in
from gleanery.page.json.paging import next_json_page
from gleanery.recipe.api import NextRequest

_NUMBER = re.compile(r"([A-Za-z_][\w-]*+)(?:%[0-9A-F]{2}|[\s\"\\:=/\]])++(\d{1,18})(?![^\W_])")
_NAMES_A_CURSOR = re.compile(r"cursor|token|after|since|last|before|id$", re.IGNORECASE)
_NAMES_A_SIZE = re.compile(r"limit|size|per_?page|count|first$|rows|take|top$", re.IGNORECASE)


def learn_next(exchanges: Sequence[Exchange], parts: Mapping[str, str], page_url: str) -> NextRequest | None:
    """Return the rule that foretells each of these requests from the answer before it."""
    for rule in _candidates(exchanges[0], exchanges[1]):
        if rule.url:
            url, body, _ = template_of(ApiRequest(rule.url, rule.body), parts, page_url)
            rule = rule.model_copy(update={"url": url, "body": body})
        foretold = (next_request(rule, one, at, parts, page_url) for at, one in enumerate(exchanges[:-1], 2))
        if all(map(is_same, foretold, (one.request for one in exchanges[1:]))):
            return rule
    return None


def next_request(
    rule: NextRequest, before: Exchange, number: int, parts: Mapping[str, str], page_url: str
) -> ApiRequest | None:
    """Return the request for the list's page `number`; None if the answer before it gives no way on."""
    data = before.answer.page.data
    if rule.url is None:
        url = next_json_page(data, before.answer.url, before.answer.content_type)
        return before.request._replace(url=url) if url else None
    value = _cursors(data).get(rule.cursor) if rule.cursor else str(rule.second + (number - 2) * rule.step)
    template = before.request._replace(url=rule.url, body=rule.body)
    return filled(template, {**parts, NEXT: value}, page_url) if value else None


def _candidates(first: Exchange, second: Exchange) -> Iterator[NextRequest]:
    data = first.answer.page.data
    count, before = len(records_in(data)), _numbers_in(first.request)
    sizes = {(name, value) for name, value in _numbers_in(second.request) if _NAMES_A_SIZE.search(name)}
    changed = _numbers_in(second.request) - before - {size for size in sizes if size[1] == str(count)}
    later, cursors = _cursors(second.answer.page.data), []
    # A cursor beside the list goes before the same one in its last record.
    for path, cursor in sorted(_cursors(data).items(), key=lambda found: "[]" in found[0]):
        template = template_of(second.request, {NEXT: cursor}, "")
        is_all_that_changed = not changed & _numbers_in(template)
        if later.get(path) != cursor and f"{template.url}{template.body}".count(NEXT) == 1 and is_all_that_changed:
            cursors.append((cursor.isdecimal(), NextRequest(url=template.url, body=template.body, cursor=path)))
    yield from (rule for is_a_number, rule in cursors if not is_a_number)
    if len(changed) == 1:
        [(name, value)] = changed
        if not _NAMES_A_CURSOR.search(name) and int(value) in (1, 2, count, count + 1):
            url, body = (text and _with_next(text, name, value) for text in second.request[:2])
            is_by_page = int(value) <= 2 and (count > 2 or "pag" in name.lower())
            yield NextRequest(url=url, body=body, second=int(value), step=1 if is_by_page else count)
    yield from (rule for is_a_number, rule in cursors if is_a_number)  # which may be equal to an offset by chance
    yield NextRequest()


def _cursors(data: Any) -> dict[str, str]:
    return {path: value for path, value in values_in(data) if isinstance(value, str)}


def _numbers_in(request: ApiRequest) -> set[tuple[str, str]]:
    """Return each number with the name that stands before it."""
    return set(_NUMBER.findall(f"{request.url} {request.body or ''}"))


def _with_next(text: str, name: str, value: str) -> str:
    def marked(found: re.Match[str]) -> str:
        return f"{found[0].removesuffix(value)}{{{NEXT}}}" if found.groups() == (name, value) else found[0]

    return _NUMBER.sub(marked, text)
