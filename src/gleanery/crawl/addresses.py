"""Addresses for pages that have none of their own: the results of a form, and the later pages of a scripted list.

Each is an ordinary address with one more parameter, so it is queued, stored and revisited like any other. The site
never gets that parameter.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode

_PAGE, _FORM, _AFTER_FORM = "gleanery-page", "gleanery-form", "gleanery-after-form"


class Address(NamedTuple):
    """`url` is what the site gets, with any `#/` route. `search` has the values of the start page's form."""

    url: str
    search: tuple[tuple[str, str], ...] = ()
    page: int = 1
    follows_search: bool = False
    """The form is sent first, and then `url` is asked for."""

    def __str__(self) -> str:
        name = _AFTER_FORM if self.follows_search else _FORM
        own = [f"{name}={quote(urlencode(self.search), safe='=')}"] * bool(self.search)
        own += [f"{_PAGE}={self.page}"] * (self.page > 1)
        url, mark, route = self.url.partition("#")
        return f"{url}{'&' if '?' in url else '?'}{'&'.join(own)}{mark}{route}" if own else self.url


def parse_address(text: str) -> Address:
    if "gleanery-" not in text:
        return Address(text)
    url, mark, route = text.partition("#")
    path, _, query = url.partition("?")
    pairs = [pair.partition("=") for pair in query.split("&") if pair]
    own = {name: value for name, _, value in pairs if name in (_PAGE, _FORM, _AFTER_FORM)}
    rest = "&".join("".join(pair) for pair in pairs if pair[0] not in own)
    search = tuple(parse_qsl(unquote(own.get(_FORM) or own.get(_AFTER_FORM, "")), keep_blank_values=True))
    number = own.get(_PAGE, "")
    page = int(number) if number.isdecimal() and len(number) < 10 else 1
    url = f"{path}{'?' * bool(rest)}{rest}{mark}{route}"
    return Address(url, search, page, _AFTER_FORM in own) if own else Address(text)


def search_urls(url: str, form: Mapping[str, Sequence[str]]) -> list[str]:
    """Return an address for each combination of the form's values; with no form, `url` itself."""
    names = sorted(form)
    choices = [dict.fromkeys(form[name]) for name in names]
    return [str(Address(url, tuple(zip(names, values, strict=True)))) for values in product(*choices)]
