"""One shape of address's call to the site's API, and the page that its answer makes."""

import re
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from gleanery.crawl.results import Fetched
from gleanery.page import Page
from gleanery.page.decoding import decode
from gleanery.page.json.hints import enveloped, filled, objects_in
from gleanery.page.json.paging import next_json_page
from gleanery.page.json.tree import AMOUNT_KEY
from gleanery.page.json.values import Number, parse_json
from gleanery.page.links import links_of

_PART = re.compile(r"[^/?&=#]+")


class ApiCall(BaseModel):
    """`url` has `{0}`, `{1}` and so on for the parts of the page's own address."""

    url: str
    learned_on: str
    is_confirmed: bool = False
    """It has foretold the request of a second page."""
    scripts: list[str]
    """The page's scripts. When those change, so may what they do."""
    shown: list[str]
    """The paths of the values that each record showed."""
    formats: dict[str, str]
    links: dict[str, str]
    menu: dict[str, str]
    """The links that scripts add to each page, with their texts."""

    def url_for(self, page_url: str) -> str | None:
        return filled(self.url, parts_of(page_url))

    def is_asked_by(self, url: str) -> bool:
        """Return whether the address is that of this call, with any parameters, as a later page's is."""
        pieces = re.split(r"\{\w+\}", self.url.partition("?")[0])
        return re.fullmatch("[^/]+".join(map(re.escape, pieces)), url.partition("?")[0]) is not None

    def fits(self, answer: Fetched) -> bool:
        """Return whether the answer has the values that were shown, and no doubt about which amount counts."""
        if not answer.page.is_json:
            return False
        data = data_of(answer)
        paths = {f"{path}/{key}" for path, item in objects_in(data) for key in item}
        return paths.issuperset(self.shown) and not has_rival_amounts(data)

    def page_from(self, answer: Fetched, shell: Fetched | None) -> Fetched:
        """Return the answer as the page at the shell's address; a later page of a list has no shell."""
        menu = {link.url: link.text for link in links_of(shell.page) if not link.nofollow} | self.menu if shell else {}
        following = next_json_page(data_of(answer), answer.url, answer.content_type)
        hints = {"formats": self.formats, "links": self.links, "menu": menu, "next": following}
        body = enveloped(decode(answer.body, answer.content_type), hints)
        page = replace(shell or answer, body=body, content_type="application/json")
        # The shell's version says nothing about the answer's.
        return replace(page, etag=None, last_modified=None, rendered=True) if shell else page


def data_of(answer: Fetched) -> Any:
    return parse_json(decode(answer.body, answer.content_type))


def parts_of(url: str) -> dict[str, str]:
    """Return the address's folders and parameters by their numbers, and the ids within those as `3_0`."""
    parts = {str(at): part for at, part in enumerate(_PART.findall(url)[2:])}
    for at, part in list(parts.items()):
        if not part.isdecimal() and (numbers := re.findall(r"\d+", part)):
            parts |= {f"{at}_0": numbers[0], f"{at}_last": numbers[-1]}
    return parts


def scripts_of(page: Page) -> list[str]:
    return sorted({script.attr("src") or "" for script in page.document.select("script[src]")})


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
