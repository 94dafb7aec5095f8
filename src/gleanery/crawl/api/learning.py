"""Finds the request whose answer explains all that scripts added to a page.

It errs towards the browser: a value that the scripts work out, translate or choose can't be read from the answer.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import Any
from urllib.parse import unquote

from gleanery.crawl.api.answers import has_rival_amounts, values_in
from gleanery.crawl.api.paging import learn_next
from gleanery.crawl.request_templates import header_templates, holds_a_secret, template_of, varying_parts
from gleanery.crawl.results import ApiRequest, Exchange, Fetched
from gleanery.page import Page
from gleanery.page.json.extent import records_in
from gleanery.page.json.hints import filled, objects_in, template_for
from gleanery.page.json.values import Number, leaf_text
from gleanery.page.links import links_of
from gleanery.page.page import NEXT_MARK
from gleanery.page.text import UNSEEN_TAGS, lines_of
from gleanery.recipe.api import ApiCall

Objects = dict[str, list[dict[str, Any]]]

_NOT_CONTENT = UNSEEN_TAGS | {"head", "nav", "header", "footer", "aside", "button"}
_LONGEST_SHELL = 300  # characters; a page with more has content of its own, which the answer would lack
_MOST = 0.8
_MAX_MENU_LINKS = 40
_MAX_OBJECTS = 2000
_SHORTEST_KEY = 2
_LONGEST_BY_CHANCE = 3  # characters; a shorter text of another answer may be on the page by chance
_ABOUT_A_LIST = ("page", "pages", "total", "count", "size", "limit", "offset", "skip")
_OPERATION = re.compile(r"""(?:operationName|sha256Hash)\W+(\w+)|"query"\s*:\s*"[^{"]*\{(?:\\n|\s)*(\w+)""")
_CHANGES_DATA = re.compile(r'"query"\s*:\s*"(?:\\n|\s)*mutation\b')
_NUMBER = re.compile(
    r"([A-Z]{0,3}[$€£¥₹₩₫₽₺₪฿] ?|\b[A-Z]{3} )?(\d(?:[\d.,]*\d)?)( ?[^\s\d.,;:|()\0]{1,8}(?![^\s.,;]))?"
)
_WITH_POINT = re.compile(r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,6}|[0-9]{1,20})(?:\.[0-9]{1,20})?")
_WITH_COMMA = re.compile(r"(?:[0-9]{1,3}(?:\.[0-9]{3}){1,6}|[0-9]{1,20})(?:,[0-9]{1,20})?")
_POSITION = re.compile(r"[^\d$€£¥]{0,20}\d+(?:[^\d$€£¥]{1,6}\d+){1,2}[^\d$€£¥]{0,20}|\d{1,3}")  # Page 1 of 6


def learn_call(shape: str, shell: Fetched, rendered: Fetched) -> ApiCall | None:
    own = set(lines_of(shell.page.document, _NOT_CONTENT))
    if sum(map(len, own)) > _LONGEST_SHELL:
        return None
    alike: dict[object, list[Exchange]] = defaultdict(list)
    for exchange in rendered.exchanges:
        url, body, _ = exchange.request
        if not _CHANGES_DATA.search(body or ""):
            operation = _OPERATION.findall(unquote(f"{url} {body}"))
            alike[re.sub(r"\d+", "", url.partition("?")[0]), *operation].append(exchange)
    groups = [*alike.values(), *([one] for group in alike.values() if len(group) > 1 for one in group)]
    added = [line for line in lines_of(rendered.page.document, _NOT_CONTENT) if line not in own]
    return next(filter(None, (_call_for(group, added, shape, shell, rendered) for group in groups)), None)


def _call_for(group: list[Exchange], added: list[str], shape: str, shell: Fetched, rendered: Fetched) -> ApiCall | None:
    data, parts = [each.answer.page.data for each in group], varying_parts(shell.url, shape)
    first = template_of(group[0].request, parts, shell.url)
    has_turned = rendered.page.document.select_one(f"link#{NEXT_MARK}[href]") is not None
    following = learn_next(group, parts, shell.url) if len(group) > 1 else None
    if (following is None and (has_turned or len(group) > 1)) or any(map(has_rival_amounts, data)):
        return None
    if holds_a_secret(first) or (following and holds_a_secret(ApiRequest(following.url or "", following.body))):
        return None
    objects: Objects = defaultdict(list)
    for path, item in (found for each in (data[:-1] if has_turned else data) for found in objects_in(each)):
        objects[path].append(item)
    if not 0 < sum(map(len, objects.values())) <= _MAX_OBJECTS:
        return None
    shown, formats = _explain(added, objects)
    beside = [path for path in shown if "[]" not in path and not path.lower().endswith(_ABOUT_A_LIST)]
    is_list = len(beside) <= 1 and any("[]" in path for path in shown)  # a list may have a title
    links, menu = _links(objects, shell.page, rendered.page) if shown else ({}, {})
    others = _texts_in(each.answer.page.data for each in rendered.exchanges if each not in group)
    text = "\n".join([*added, *menu.values()])
    if not shown or len(menu) > _MAX_MENU_LINKS or any(other in text for other in others - _texts_in(data)):
        return None
    if not is_list and (heading := shell.page.document.select_one("h1:not(header *, nav *)")) and heading.text.strip():
        return None  # the record's name came with the page
    return ApiCall(
        url=first.url, body=first.body, headers=header_templates(first.headers, shell.page), next=following,
        only_for=shell.url if "*" in shape else None,
        most=None if following or not is_list else len(records_in(data[0])),
        shown=tuple(shown), formats=formats, links=links, menu=menu,
    )  # fmt: skip


def _texts_in(answers: Iterable[Any]) -> set[str]:
    values = (part for data in answers for _, value in values_in(data) for part in _parts(value))
    return {text for value in values if type(value) is str and len(text := leaf_text(value)) > _LONGEST_BY_CHANCE}


def _explain(added: list[str], objects: Objects) -> tuple[list[str], dict[str, str]]:
    """Return the paths of the shown values and the formats of the numbers; nothing, if the text has other sources."""
    values = [
        (f"{path}/{key}", value) for path, items in objects.items() for item in items for key, value in item.items()
    ]
    texts = {
        line
        for _, value in values
        for part in _parts(value)
        if type(part) is str
        for line in leaf_text(part).split("\n")
    }
    whole = rest = "\n".join(added)
    for text in sorted(texts - {""}, key=len, reverse=True):
        if not _amounts(text):
            rest = rest.replace(text, "\0") if len(text) > 1 else rest
    known = {
        amount for _, value in values for part in _parts(value) if isinstance(part, str) for amount in _amounts(part)
    }
    seen: dict[Decimal, set[str]] = defaultdict(set)
    for line in rest.split("\n"):
        for before, digits, after in _NUMBER.findall(line):
            if not (amounts := _amounts(digits) & known) and not _POSITION.fullmatch(line):
                return [], {}
            for amount in amounts:
                seen[amount].add(f"{before}{{}}{after}")
    # Labels repeat from record to record, so each counts once.
    unexplained = sum(len(re.sub(r"[\W\d]", "", line)) for line in set(_NUMBER.sub("", rest).split("\n")))
    if unexplained > max(len(whole) / 2, _LONGEST_SHELL / 3) or "\0" not in rest:
        return [], {}
    totals, counts = Counter(path for path, _ in values), Counter[str]()
    formats: dict[str, Counter[str]] = defaultdict(Counter)
    for path, value in values:
        found = set().union(*(seen.get(amount, ()) for amount in _amounts(value))) if isinstance(value, str) else set()
        counts[path] += bool(found) or (type(value) is str and len(value) > 1 and leaf_text(value) in whole)
        formats[path].update(found if isinstance(value, Number) else ())
    shown = sorted(path for path, count in counts.items() if count >= _MOST * totals[path])
    if not any(type(value) is str and path in shown for path, value in values):
        return [], {}  # the scripts show a choice of the answer's records
    if any(len(path.rpartition("/")[2]) < _SHORTEST_KEY for path in shown):
        return [], {}  # such a key tells the learner less than the page does
    usual = {
        path: max(formats[path], key=lambda text: (formats[path][text], len(text))) for path in shown if formats[path]
    }
    in_each = [path for path in shown if totals[path] == len(objects[path.rpartition("/")[0]])]
    return in_each, {
        path: text for path, text in usual.items() if text != "{}" and formats[path][text] >= _MOST * totals[path]
    }


def _links(objects: Objects, shell: Page, rendered: Page) -> tuple[dict[str, str], dict[str, str]]:
    """Return the address that each kind of object links to, and the added links that no object explains."""
    known = {link.url for link in links_of(shell)}
    following = rendered.document.select_one(f"link#{NEXT_MARK}")
    added = {link.url: link.text for link in links_of(rendered) if link.url not in known and not link.nofollow}
    added.pop((following and following.attr("href")) or "", None)
    templates: dict[str, str] = {}
    for path, items in objects.items():
        stated = {
            rendered.link_to(value) for item in items for value in item.values() if type(value) is str and "/" in value
        }
        added = {url: text for url, text in added.items() if url not in stated}
        values = {key: value for key, value in items[-1].items() if isinstance(value, str) and len(value) < 200}
        candidates = sorted({template for url in added if (template := template_for(url, values)) != url})
        made = {template: {filled(template, item) or "" for item in items} for template in candidates}
        best = max(made, key=lambda template: len(made[template] & added.keys()), default=None)
        if best and len(made[best] & added.keys()) >= _MOST * len(made[best]):
            templates[path] = best
            added = {url: text for url, text in added.items() if url not in made[best]}
    return templates, added


def _parts(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _amounts(text: str) -> set[Decimal]:
    """Return what a bare number may mean, with either a point or a comma for its decimals."""
    text = text.removeprefix("-")
    readings = [text.replace(",", "")] * bool(_WITH_POINT.fullmatch(text))
    if not isinstance(text, Number) and _WITH_COMMA.fullmatch(text):
        readings.append(text.replace(".", "").replace(",", "."))
    return set(map(Decimal, readings))
