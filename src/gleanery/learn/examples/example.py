"""Examples: values that a user read off a page."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from gleanery.errors import InputError, likely_fix
from gleanery.page import Page
from gleanery.page.urls import address_on_site, url_key
from gleanery.schema import Field


@dataclass(frozen=True)
class Example:
    """For each field, texts as the page shows them, or amounts; none if the page has no such value.

    A nested record's values are objects of the same form.
    """

    fields: dict[str, list[Any]]
    page: str | None = None
    url: str | None = None
    where: str = "example"
    marked: Page | None = None
    """The page, if the example came as marks on a copy of it."""

    def is_of(self, page: Page) -> bool:
        if self.page and page.source:
            named, source = (PurePath(name.replace("\\", "/").casefold()).parts for name in (self.page, page.source))
            return source[-len(named) :] == named or named[-1:] == source
        if not self.url or not page.url:
            return False
        return url_key(address_on_site(self.url, page.url) or "") == url_key(page.url)


def check_names(fields: dict[str, list[Any]], known: dict[str, Field], where: str) -> None:
    for name, shown in fields.items():
        if name not in known:
            raise InputError(f'{where}: the schema has no field "{name}". {likely_fix(name, known)}')
        for value in shown:
            if (inner := known[name].fields) and not isinstance(value, dict):
                raise InputError(
                    f'{where}: give "{name}" as objects with {", ".join(inner)}; '
                    f"in a table, under headings such as {name}.{next(iter(inner))}."
                )
            if isinstance(value, dict) and not inner:
                raise InputError(f'{where}: give "{name}" as text, as the page shows it.')
            if isinstance(value, dict):
                check_names(value, known[name].fields, where)


def with_marked_pages(pages: Iterable[Page], examples: Iterable[Example]) -> list[Page]:
    """A marked copy stands in for its page where that is not among the others."""
    pages = list(pages)
    for example in examples:
        if example.marked and not any(map(example.is_of, pages)):
            pages.append(example.marked)
    return pages


def shown_on(page: Page, examples: Iterable[Example]) -> dict[str, list[Any]]:
    """All that the examples say of this page."""
    shown: dict[str, list[Any]] = {}
    for example in examples:
        for name, given in example.fields.items() if example.is_of(page) else ():
            shown.setdefault(name, []).extend(given)
    return shown
