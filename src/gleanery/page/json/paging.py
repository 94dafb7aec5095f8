"""The next page of a JSON answer: by a Link header, a next link, a cursor, a page number or an offset."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from gleanery.page.decoding import media_type
from gleanery.page.urls import url_key, web_url

_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_REL_NEXT = re.compile(r"""rel\s*=\s*(?:"[^"]*)?\bnext\b(?!-)""", re.IGNORECASE)
_STORED_LINK = re.compile(r"; next=(\S+)$")
_URL = re.compile(r"(?:https?://|/|\?)\S+|[\w./-]+\?\w+=\S*")

# Names are compared in lower case, without their hyphens and underscores.
_NEXT = re.compile(r"(?:odata)?next(?:page)?(?:ur[il]|link|href)?")
_CURSOR = re.compile(
    r"(?:next|end)(?:page)?(?:cursor|token|key)\w*|(?:page)?cursor|after|continuation(?:token)?|scrollid"
)
_CURSOR_PARAMETER = re.compile(r"\w*(?:cursor|pagetoken|nexttoken|after|continuation|scrollid)\w*|next")
_HAS_MORE = re.compile(r"has(?:more|next)\w*|more")
_PAGE = re.compile(r"(?:current)?page(?:n(?:o|um|umber)|index)?|p|pg")
_OFFSET = re.compile(r"(?:page)?offset|skip|start(?:at|index)?")
_SIZE = re.compile(r"(?:page)?(?:limit|size)|(?:hits|items|results)?perpage|maxresults|rows|take|top")
_PAGES = re.compile(r"(?:total|num|nb|last|max)pages?|pages|pagecount")
_TOTAL = re.compile(r"total(?:count|items|results|records|elements|hits|entries)?|count|numfound|nbhits")

Facts = dict[str, tuple[str, Any]]
"""The plain values outside the records, by their folded names, each with its name as written."""


def json_type(content_type: str | None, link_headers: Iterable[str]) -> str:
    """Return the content type to store. It carries the Link header's next page, as no other header is stored."""
    kind = content_type if content_type and media_type(content_type).endswith("json") else "application/json"
    links = (link for header in link_headers for link in _LINK.finditer(header))
    following = next((link[1] for link in links if _REL_NEXT.search(link[2])), None)
    return f"{kind}; next={quote(following, safe='', errors='surrogateescape')}" if following else kind


def next_json_page(data: Any, url: str, content_type: str | None) -> str | None:
    stored = _STORED_LINK.search(content_type or "")
    found = web_url(unquote(stored[1]), url) if stored else _next_in(data, url)
    return found if found and url_key(found) != url_key(url) else None


def records_in(data: Any) -> list[Any]:
    """Return the array that holds the answer's records: the longest of objects that is within no other."""
    arrays = (value for _, _, value in _members(data) if isinstance(value, list))
    return max((array for array in arrays if array and isinstance(array[0], dict | list)), key=len, default=[])


def _next_in(data: Any, url: str) -> str | None:
    facts: Facts = {}
    for outer, name, value in _members(data):
        if isinstance(value, list):
            for link in value[:10] if "link" in name.lower() else ():
                if isinstance(link, dict) and link.get("rel") == "next":
                    facts["next"] = (name, link.get("href") or link.get("url"))
        elif not isinstance(value, dict):
            is_part_of_next = _NEXT.fullmatch(_folded(outer)) and name in ("href", "url", "cursor", "after", "page")
            facts.setdefault("next" if is_part_of_next else _folded(name), (name, value))
    parameters: Facts = {_folded(name): (name, value) for name, value in parse_qsl(urlsplit(url).query, True)}
    count = len(records_in(data))
    if (stated := _fact(facts, _NEXT)) and type(stated[1]) is str and _URL.fullmatch(stated[1]):
        return web_url(stated[1], url) if count or not isinstance(data, dict) or _is_wrapper(facts) else None
    has_more = _fact(facts, _HAS_MORE)
    if not count or (has_more and has_more[1] is False):
        return None
    if cursor := _fact(facts, _CURSOR) or (stated if stated and type(stated[1]) is str else None):
        return _with_cursor(url, cursor, parameters) if cursor[1] else None
    if stated and not stated[1]:
        return None
    return _by_number(url, facts, parameters, count, promises_more=bool(has_more or stated))


def _is_wrapper(facts: Facts) -> bool:
    """An empty page may have a next one. A single record's "next" is only another record."""
    return not facts.keys() & {"id", "title", "name"}


def _with_cursor(url: str, cursor: tuple[str, Any], parameters: Facts) -> str:
    name = re.sub(r"^next[-_]?(?=cursor|page)(.)", lambda found: found[1].lower(), cursor[0], flags=re.IGNORECASE)
    guess = {"endcursor": "after", "next": "cursor"}.get(_folded(name), name)
    known = _fact(parameters, _CURSOR_PARAMETER)
    return _with(url, known[0] if known else guess, str(cursor[1]))


def _by_number(url: str, facts: Facts, parameters: Facts, count: int, promises_more: bool) -> str | None:
    def number(names: re.Pattern[str], *sources: Facts) -> int | None:
        values = (str(found[1]) for source in sources if (found := _fact(source, names)))
        return next((int(value) for value in values if value.isdecimal() and len(value) < 10), None)

    pages, total = number(_PAGES, facts), number(_TOTAL, facts)
    total = None if total == count and not any(name.startswith("total") for name in facts) else total  # of this page
    offset, page = number(_OFFSET, parameters, facts), number(_PAGE, parameters, facts)
    if not (promises_more or pages or total):
        is_short = count < (number(_SIZE, facts) or 0)  # a size that was only asked for may have been capped
        if is_short or (offset is None and page is None):
            return None
    is_by_offset = offset is not None and not _fact(parameters, _PAGE)
    if is_by_offset or (page is None and not pages and "limit" in facts.keys() | parameters.keys()):
        following = (offset or 0) + count
        name = _fact(parameters, _OFFSET) or _fact(facts, _OFFSET) or ("offset", None)
        return None if total and following >= total else _with(url, name[0], str(following))
    page = 1 if page is None else page
    is_last = page >= pages if pages else total and page * max(number(_SIZE, facts) or 0, count) >= total
    if is_last and not promises_more:
        return None
    stated = _fact(facts, _PAGE)
    name = _fact(parameters, _PAGE) or (stated if stated and "current" not in stated[0].lower() else ("page", None))
    return _with(url, name[0], str(page + 1))


def _members(data: Any) -> Iterator[tuple[str, str, Any]]:
    """Yield each value that is within no array, the outer ones first, with its object's key and its own."""
    pending = [("", "", data)]
    for member in pending:
        yield member
        if isinstance(member[2], dict):
            pending += [(member[1], key, value) for key, value in member[2].items()]


def _fact(facts: Facts, names: re.Pattern[str]) -> tuple[str, Any] | None:
    """Find a fact by its name. One about the next page goes before one about this."""
    found = [name for name in facts if names.fullmatch(name)]
    return facts[min(found, key=lambda name: not name.startswith(("next", "end", "total")))] if found else None


def _folded(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _with(url: str, name: str, value: str) -> str:
    path, _, query = url.partition("#")[0].partition("?")
    pairs = [pair for pair in query.split("&") if pair and unquote(pair.partition("=")[0]) != name]
    return f"{path}?{'&'.join([*pairs, quote(name) + '=' + quote(value, safe='', errors='replace')])}"
