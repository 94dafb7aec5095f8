"""What a JSON answer says about its list: which values are its records, how many there are, and whether more follow."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from gleanery.page.decoding import media_type
from gleanery.page.json.tree import is_keyed_list

# Names are compared in lower case, without their hyphens and underscores.
NEXT = re.compile(r"(?:odata)?next(?:page|records)?(?:ur[il]|link|href)?")
CURSOR = re.compile(
    r"(?:next|end)(?:page)?(?:cursor|(?:continuation)?token|key|marker|offset|start|skip|from|after)\w*"
    r"|(?:page)?cursor|after|continuation(?:token)?|scrollid|bookmark"
)
HAS_MORE = re.compile(r"has(?:more|next)\w*|more(?:results|available)?|istruncated")
PAGE = re.compile(r"(?:current)?page(?:n(?:o|um|umber)|index)?|p|pg")
PAGES = re.compile(r"(?:total|num|nb|last|max)pages?|pages|pagecount")
_TOTAL = re.compile(
    r"total(?:count|items|results|records|elements|hits|entries|size|rows|products)?"
    r"|(?:odata|records?|results?|items?)?count|numfound|nbhits|recordsfiltered"
)
_IS_LAST = re.compile(r"(?:is)?last(?:page)?|done")
_ERROR = re.compile(r"errors?(?:message|msg)?")
_BESIDE_THE_RECORDS = re.compile(r"facet|filter|aggregation|^included$|links$|breadcrumb|^sort|^errors$|suggest")

_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_REL_NEXT = re.compile(r"""rel\s*=\s*(?:"[^"]*)?\bnext\b(?!-)""", re.IGNORECASE)
_HEADER_PREFIX = re.compile(r"^(?:x-)?(?:wp-|pagination-)?")
_STORED_HEADERS = re.compile(r"; paging=(\S+)$")

Facts = dict[str, tuple[str, Any]]
"""The plain values outside the records, by their folded names, each with its name as written."""


class Extent(NamedTuple):
    """None is what the answer leaves unsaid."""

    total: int | None
    has_more: bool | None
    has_failed: bool


def json_type(content_type: str | None, headers: Iterable[tuple[str, str]]) -> str:
    """Return the content type to store. It carries the headers that are about paging, as no others are stored."""
    kind = content_type if content_type and media_type(content_type).endswith("json") else "application/json"
    paging: dict[str, str] = {}
    for header, value in headers:
        name = _HEADER_PREFIX.sub("", header.lower())
        if name == "link":
            paging.update(("link", link[1]) for link in _LINK.finditer(value) if _REL_NEXT.search(link[2]))
        elif any(names.fullmatch(folded(name)) for names in (NEXT, CURSOR, PAGE, PAGES, _TOTAL)):
            paging[name] = value
    return f"{kind}; paging={urlencode(paging, errors='surrogateescape')}" if paging else kind


def paging_headers(content_type: str | None) -> dict[str, str]:
    stored = _STORED_HEADERS.search(content_type or "")
    return dict(parse_qsl(stored[1], keep_blank_values=True)) if stored else {}


def records_in(data: Any) -> list[Any]:
    """Return the answer's records: the longest array of objects that is within no other, and is no list of filters."""
    lists = (
        list(value.values()) if is_keyed_list(value) else value
        for outer, name, value in _members(data)
        if not _BESIDE_THE_RECORDS.search(name.lower()) and not _BESIDE_THE_RECORDS.search(outer.lower())
    )
    arrays = (array for array in lists if isinstance(array, list) and array and isinstance(array[0], dict | list))
    return max(arrays, key=len, default=[])


def extent_of(data: Any, content_type: str | None) -> Extent:
    facts = facts_in(data, content_type)
    said = [flag for name, (_, flag) in facts.items() if type(flag) is bool and HAS_MORE.fullmatch(name)]
    said += [not flag for name, (_, flag) in facts.items() if type(flag) is bool and _IS_LAST.fullmatch(name)]
    total, pages, page = (number(names, facts) for names in (_TOTAL, PAGES, PAGE))
    if total == len(records_in(data)) and not any(name.startswith("total") for name in facts):
        total = None  # of this page
    if following := fact(facts, NEXT):
        said.append(bool(following[1]))
    elif pages and page is not None and page + 1 != pages:  # which is the last, if the first is 0
        said.append(page < pages)
    has_errors = any(value and value != "0" for _, name, value in _members(data) if _ERROR.fullmatch(folded(name)))
    has_failed = has_errors or any(facts.get(name, ("", True))[1] is False for name in ("success", "ok"))
    return Extent(total, said[0] if said else None, has_failed and not records_in(data))


def facts_in(data: Any, content_type: str | None) -> Facts:
    facts: Facts = {folded(name): (name, value) for name, value in paging_headers(content_type).items()}
    for outer, name, value in _members(data):
        if isinstance(value, list):
            for link in value[:10] if "link" in name.lower() else ():
                if isinstance(link, dict) and link.get("rel") == "next":
                    facts["next"] = (name, link.get("href") or link.get("url"))
        elif isinstance(value, dict):
            continue
        elif NEXT.fullmatch(folded(outer)):
            facts.setdefault("next" if name in ("href", "url", "link") else f"next{folded(name)}", (name, value))
        else:
            facts.setdefault("total" if (outer, name) == ("total", "value") else folded(name), (name, value))
    if "number" in facts and fact(facts, PAGES):
        return {"page": ("page", facts["number"][1])} | facts
    return facts


def fact(facts: Facts, names: re.Pattern[str]) -> tuple[str, Any] | None:
    """Find a fact by its name. One about the next page goes before one about this."""
    found = [name for name in facts if names.fullmatch(name)]
    return facts[min(found, key=lambda name: not name.startswith(("next", "end", "total")))] if found else None


def number(names: re.Pattern[str], *sources: Facts) -> int | None:
    values = (str(found[1]) for source in sources if (found := fact(source, names)))
    return next((int(value) for value in values if value.isdecimal() and len(value) < 10), None)


def folded(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _members(data: Any) -> Iterator[tuple[str, str, Any]]:
    """Yield each value that is within no list, the outer ones first, with its object's key and its own."""
    pending = [("", "", data)]
    for member in pending:
        yield member
        if isinstance(member[2], dict) and not is_keyed_list(member[2]):
            pending += [(member[1], key, value) for key, value in member[2].items()]
