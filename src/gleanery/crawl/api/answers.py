"""An API's answer: whether it is as it was when its call was learned, and the page that it makes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gleanery.crawl.results import Fetched
from gleanery.page.decoding import decode
from gleanery.page.json.extent import Extent, extent_of
from gleanery.page.json.hints import enveloped, objects_in
from gleanery.page.json.tree import AMOUNT_KEY
from gleanery.page.json.values import Number
from gleanery.page.links import links_of
from gleanery.recipe.api import ApiCall


def extent_in(answer: Fetched) -> Extent:
    return extent_of(answer.page.data, answer.content_type)


def values_in(data: Any) -> Iterator[tuple[str, Any]]:
    """Yield each value of each object, with its path."""
    return ((f"{path}/{key}", value) for path, item in objects_in(data) for key, value in item.items())


def fits(call: ApiCall, answer: Fetched) -> bool:
    """Return whether the answer has the values that were shown, and no doubt about which amount counts."""
    data = answer.page.data
    paths = {path for path, _ in values_in(data)}
    return bool(paths) and paths.issuperset(call.shown) and not has_rival_amounts(data)


def page_from(call: ApiCall, answer: Fetched, shell: Fetched, url: str, following: str | None) -> Fetched:
    """Return the answer as the page at `url`, with the shell's links and one to the list's next page."""
    menu = {link.url: link.text for link in links_of(shell.page) if not link.nofollow} | call.menu
    hints = {"formats": call.formats, "links": call.links, "menu": menu, "next": following}
    body = enveloped(decode(answer.body, answer.content_type), hints)
    # The shell's version says nothing about the answer's.
    page = replace(shell, etag=None, last_modified=None, rendered=True)
    return replace(page, url=url, body=body, content_type="application/json")


def has_rival_amounts(data: Any) -> bool:
    """With a price and a sale price in one record, only the scripts know which is shown."""
    for _, item in objects_in(data):
        prices = [value for key, value in item.items() if "price" in key.lower() and AMOUNT_KEY.search(key)]
        has_discount = any(re.search("discount|sale", key, re.IGNORECASE) for key in item)
        amounts = sum(
            value is None or isinstance(value, Number) or bool(re.match(r"\W?\d", str(value))) for value in prices
        )
        if amounts > 1 or (amounts and has_discount):
            return True
    return False
