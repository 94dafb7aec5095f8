"""The next page of a JSON answer: by a Link header, a next link, a cursor, a page number or an offset."""

import re
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from gleanery.page.json.extent import (
    CURSOR,
    HAS_MORE,
    NEXT,
    PAGE,
    PAGES,
    Extent,
    Facts,
    extent_of,
    fact,
    facts_in,
    folded,
    number,
    paging_headers,
    records_in,
)
from gleanery.page.urls import url_key, web_url

_URL = re.compile(r"(?:https?://|/|\?)\S+|[\w./-]+\?\w+=\S*")
_PAGE_IN_PATH = re.compile(r"(/pages?[/-]?)(\d{1,9})(?=/?$|\.json$)")

_CURSOR_PARAMETER = re.compile(r"\w*(?:cursor|pagetoken|nexttoken|after|continuation|scrollid|marker)\w*|next")
_LAST_ID_PARAMETER = re.compile(r"(?:since|after|last)id|startingafter")
_OFFSET = re.compile(r"(?:page)?offset|skip|start(?:at|index)?|from")
_SIZE = re.compile(r"(?:page)?(?:limit|size)|(?:hits|items|results)?perpage|maxresults|rows|take|top")


def next_json_page(data: Any, url: str, content_type: str | None) -> str | None:
    link = paging_headers(content_type).get("link")
    found = web_url(link, url) if link else _next_in(data, url, content_type)
    return found if found and url_key(found) != url_key(url) else None


def _next_in(data: Any, url: str, content_type: str | None) -> str | None:
    facts, extent, records = facts_in(data, content_type), extent_of(data, content_type), records_in(data)
    parameters: Facts = {folded(name): (name, value) for name, value in parse_qsl(urlsplit(url).query, True)}
    may_go_on = bool(records) or not facts.keys() & {"id", "title", "name"}  # a record's "next" is another record
    if (stated := fact(facts, NEXT)) and type(stated[1]) is str and _URL.fullmatch(stated[1]):
        return web_url(stated[1], url) if may_go_on else None
    if (has_more := fact(facts, HAS_MORE)) and has_more[1] is False:
        return None
    is_a_cursor = stated and type(stated[1]) is str and not stated[1].isdecimal()
    if cursor := fact(facts, CURSOR) or (stated if is_a_cursor else None):
        # A page that a filter has emptied may have a next one.
        is_promised = bool(records) or (may_go_on and (extent.has_more or "token" in cursor[0].lower()))
        return _with_cursor(url, cursor, parameters) if cursor[1] and is_promised else None
    if not records or extent.has_more is False:
        return None
    by_last_id = fact(parameters, _LAST_ID_PARAMETER)
    if by_last_id or facts.get("object", ("", ""))[1] == "list":
        last = records[-1].get("id") if isinstance(records[-1], dict) else None
        return _with(url, by_last_id[0] if by_last_id else "starting_after", last) if isinstance(last, str) else None
    return _by_number(url, facts, parameters, len(records), extent)


def _with_cursor(url: str, cursor: tuple[str, Any], parameters: Facts) -> str:
    name = re.sub(r"^next[-_]?(?!token)(.)", lambda found: found[1].lower(), cursor[0], flags=re.IGNORECASE)
    name = name.title() if cursor[0].startswith("Next") and name.isalpha() and name.islower() else name
    guess = {"endcursor": "after", "next": "cursor"}.get(folded(name), name)
    known = parameters.get(folded(guess)) or fact(parameters, _CURSOR_PARAMETER)
    return _with(url, known[0] if known else guess, str(cursor[1]))


def _by_number(url: str, facts: Facts, parameters: Facts, count: int, extent: Extent) -> str | None:
    address, mark, query = url.partition("?")
    in_path = _PAGE_IN_PATH.search(address)
    pages, total = number(PAGES, facts), extent.total
    offset, page = number(_OFFSET, parameters, facts), int(in_path[2]) if in_path else number(PAGE, parameters, facts)
    if not (extent.has_more or pages or total):
        is_short = count < (number(_SIZE, facts) or 0)  # a size that was only asked for may have been capped
        if is_short or (offset is None and page is None):
            return None
    asked = fact(parameters, _OFFSET) if number(_OFFSET, parameters) is not None else None
    is_by_page = in_path or fact(parameters, PAGE) or (not asked and (pages or (page is not None and offset is None)))
    if not is_by_page and (offset is not None or "limit" in facts.keys() | parameters.keys()):
        following = (offset or 0) + count
        name = asked or fact(facts, _OFFSET) or ("offset", None)
        return None if total and following >= total else _with(url, name[0], str(following))
    page = 1 if page is None else page
    is_last = page >= pages if pages else total and page * max(number(_SIZE, facts) or 0, count) >= total
    if is_last and not extent.has_more:
        return None
    if in_path:
        return _PAGE_IN_PATH.sub(rf"\g<1>{page + 1}", address) + mark + query
    stated = fact(facts, PAGE)
    name = fact(parameters, PAGE) or (stated if stated and "current" not in stated[0].lower() else ("page", None))
    return _with(url, name[0], str(page + 1))


def _with(url: str, name: str, value: str) -> str:
    path, _, query = url.partition("#")[0].partition("?")
    pairs = [pair for pair in query.split("&") if pair and unquote(pair.partition("=")[0]) != name]
    return f"{path}?{'&'.join([*pairs, quote(name) + '=' + quote(value, safe='', errors='replace')])}"
