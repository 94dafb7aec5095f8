"""Turns a request that one page made into a template for the pages like it, and back."""

import json
import re
from collections.abc import Mapping
from urllib.parse import quote, unquote

from gleanery.crawl.results import ApiRequest
from gleanery.explore.urls.patterns import parse_url
from gleanery.page import Page
from gleanery.page.urls import origin_of, url_key, web_url

NEXT = "next-page"

_PLACEHOLDER = re.compile(rf"\{{(\d+(?:\.first|\.last)?|\?[^{{}}\s]*|{NEXT})\}}")
_IN_HEADER = re.compile(r"\{(meta|cookie):([^{}]+)\}")
_START = r"(?:(?<![^\W_])(?<!%)|(?<=%[0-9A-F]{2}))"
_WHOLE_IN_URL = (_START, r"(?![^\W_]|=)")
_WHOLE_IN_JSON = (r'(?:(?<=["/\[:])|(?<=: ))', r'(?=[\\,})\]]|"(?!:)|\s*$|\s+[})])')
_SECRET = r"pass(?:word|wd)|secret|token|api.?key|auth(?!or\b)|signature|session|sessid|[cx]srf|nonce|credential"
_SECRET_VALUE = re.compile(rf"(?:{_SECRET})[\w-]*(?:\\?\"\s*:\s*\\?\"|=)[^\"&\s{{]{{6}}", re.IGNORECASE)
_LIKE_A_KEY = re.compile(r"(?=[\w+/=-]*\d)[\w+/=-]{12}")
_BROWSERS_OWN = ("cookie", "referer", "origin", "sec-", "if-", "priority", "pragma", "cache-control")


def parts_of(url: str) -> dict[str, str]:
    """Return the address's folders by their numbers, its parameters as `?name`, and the ids within folders."""
    address = parse_url(url)
    parts = {str(at): unquote(part) for at, part in enumerate(address.segments, 1)}
    for at, part in list(parts.items()):
        if not part.isdecimal() and (numbers := re.findall(r"\d+", part)):
            parts |= {f"{at}.first": numbers[0], f"{at}.last": numbers[-1]}
    return parts | {f"?{name}": unquote(value) for name, value in address.parameters}


def varying_parts(url: str, shape: str) -> dict[str, str]:
    """Return the parts that other addresses of this shape don't share."""
    return {name: part for name, part in parts_of(url).items() if name != "1" or shape.startswith("/*")}


def template_of(request: ApiRequest, values: Mapping[str, str], page_url: str) -> ApiRequest:
    """Put `{name}` wherever one of the values stands by itself. On the page's own host, the address is relative."""
    origin = origin_of(request.url)
    url = origin * (origin != origin_of(page_url)) + _with_names(request.url.removeprefix(origin), values)
    return request._replace(url=url, body=request.body and _with_names(request.body, values))


def filled(template: ApiRequest, values: Mapping[str, str], page_url: str) -> ApiRequest | None:
    """Return the request; None if a value is missing."""

    def fill(text: str) -> str:
        return _PLACEHOLDER.sub(lambda name: _spellings(values[name[1]], text)[name[1] == NEXT], text)

    try:
        url, body = web_url(fill(template.url), page_url), template.body and fill(template.body)
    except KeyError:
        return None
    return template._replace(url=url, body=body) if url else None


def is_same(one: ApiRequest | None, other: ApiRequest | None) -> bool:
    return bool(one and other and (url_key(one.url), one.body) == (url_key(other.url), other.body))


def holds_a_secret(template: ApiRequest) -> bool:
    """A recipe is stored and shared, so a request that needs a token stays with the browser."""
    return "authorization" in template.headers or bool(_SECRET_VALUE.search(unquote(f"{template.url} {template.body}")))


def header_templates(headers: Mapping[str, str], shell: Page) -> dict[str, str]:
    """Return the headers that scripts set. One that may be a secret is named by its source, or else left out."""
    metas = {meta.attr("content"): f"{{meta:{meta.attr('name')}}}" for meta in shell.document.select("meta[name]")}
    sources = metas | {value: f"{{cookie:{name}}}" for name, value in _cookies_in(headers.get("cookie", "")).items()}
    kept = {}
    for name, value in sorted(headers.items()):
        if name.startswith(_BROWSERS_OWN) or value == "*/*":
            continue
        if name in ("accept", "content-type"):
            kept[name] = value
        elif value in sources:
            kept[name] = sources[value]
        elif not (re.search(f"{_SECRET}|key", name) or _LIKE_A_KEY.search(value)):
            kept[name] = value
    return kept


def filled_headers(templates: Mapping[str, str], shell: Page, cookies: str) -> dict[str, str]:
    def value_of(source: re.Match[str]) -> str:
        if source[1] == "cookie":
            return _cookies_in(cookies).get(source[2], "")
        metas = shell.document.select("meta[name]")
        return next((meta.attr("content") or "" for meta in metas if meta.attr("name") == source[2]), "")

    headers = {name: _IN_HEADER.sub(value_of, template) for name, template in templates.items()}
    return {name: value for name, value in headers.items() if value.isprintable()}


def _cookies_in(header: str) -> dict[str, str]:
    return {name: unquote(value) for name, _, value in (pair.strip().partition("=") for pair in header.split(";"))}


def _is_json(text: str) -> bool:
    return text.lstrip().startswith(("{", "["))


def _spellings(value: str, text: str) -> tuple[str, str]:
    """Return the value as it would stand in the text: with few escapes, and with all."""
    if _is_json(text):
        return (json.dumps(value, ensure_ascii=False)[1:-1],) * 2
    return quote(value, safe="+,:@", errors="replace"), quote(value, safe="", errors="replace")


def _with_names(text: str, values: Mapping[str, str]) -> str:
    names = {spelling: name for name, value in values.items() if value for spelling in _spellings(value, text)}
    if not names:
        return text
    before, after = _WHOLE_IN_JSON if _is_json(text) else _WHOLE_IN_URL
    spellings = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    found = re.compile(f"{_PLACEHOLDER.pattern}|{before}(?:{spellings}){after}")
    return found.sub(lambda part: part[0] if part[1] else f"{{{names[part[0]]}}}", text)
