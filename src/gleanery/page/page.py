"""A page: its bytes, and what is read from them on demand."""

from datetime import datetime
from functools import cached_property
from html import escape
from typing import Any

from ada_url import join_url

from gleanery.page.decoding import decode, encoding_of, is_json
from gleanery.page.embedded import Embedded
from gleanery.page.json.hints import apply_hints, hints_in, is_enveloped, menu_of
from gleanery.page.json.paging import next_json_page
from gleanery.page.json.tree import html_of
from gleanery.page.json.values import parse_json
from gleanery.page.language import declared_language, language_of
from gleanery.page.markup.layout import Layout, layout_of
from gleanery.page.markup.styles import Styles
from gleanery.page.scripted_links import with_scripted_links
from gleanery.page.text import squeeze
from gleanery.page.tree import Document, Element, Node, parse_html
from gleanery.page.urls import plainly_joined, routed_url, web_url

NEXT_MARK = "gleanery-next"
"""The id of a `<link>` that Gleanery adds to settle which page is the next. With no `href`, none is."""
ROUTES_MARK = "gleanery-routes"
"""The name of a meta tag that rendering adds to a page whose `#/` links lead to pages of their own."""


class Page:
    """`url` is the address that it came from, and `source` the file that it was saved in.

    Dates such as "3 days ago" are counted from `fetched_at`, or from now if that is not given.
    """

    def __init__(
        self,
        body: bytes,
        url: str | None = None,
        *,
        source: str | None = None,
        content_type: str | None = None,
        fetched_at: datetime | None = None,
    ) -> None:
        self.body = body
        self.url = url
        self.source = source
        self.content_type = content_type
        self.fetched_at = fetched_at

    @cached_property
    def document(self) -> Document:
        text = decode(self.body, self.content_type)
        if not self.is_json:
            return with_scripted_links(parse_html(text))
        data = parse_json(text)
        if hints := hints_in(data):
            apply_hints(data := data["answer"], hints)
            following, menu = hints.get("next"), menu_of(hints)
        else:
            following, menu = self.url and next_json_page(data, self.url, self.content_type), ""
        link = f' rel="next" href="{escape(following)}"' if following else ""
        routes = f'<meta name="{ROUTES_MARK}">' if hints else ""
        head = f'<!doctype html>{routes}<link id="{NEXT_MARK}"{link}>'
        return parse_html(f"{head}{menu}<main>{html_of(data)}</main>")

    @cached_property
    def is_json(self) -> bool:
        return is_json(self.body, self.content_type)

    @cached_property
    def data(self) -> Any:
        """What a JSON page answered, without the hints that it is stored with; None for HTML."""
        data = parse_json(decode(self.body, self.content_type)) if self.is_json else None
        return data["answer"] if data and hints_in(data) else data

    @property
    def is_plain_json(self) -> bool:
        """Whether it is JSON that was asked for by its own address, and not in place of a rendered page."""
        return self.is_json and not is_enveloped(self.body)

    @property
    def is_parsed(self) -> bool:
        return "document" in vars(self)

    @cached_property
    def encoding(self) -> str:
        return encoding_of(self.body, self.content_type)

    @cached_property
    def title(self) -> str:
        title = self.document.select_one("title:not(svg *)")
        return squeeze(title.text) if title else ""

    @cached_property
    def language(self) -> str:
        """A tag such as `ja` or `en-GB`."""
        return language_of(self.document)

    @cached_property
    def declared_language(self) -> str:
        return declared_language(self.document)

    @cached_property
    def embedded(self) -> Embedded:
        return Embedded(self.document)

    @cached_property
    def layout(self) -> Layout:
        return layout_of(self.body)

    @cached_property
    def styles(self) -> Styles:
        return Styles(self.document)

    @cached_property
    def headline_blocks(self) -> frozenset[Node]:
        """The elements that hold the first `h1`."""
        headline = self.document.select_one("h1")
        return frozenset(headline.ancestors if headline else ())

    @cached_property
    def base_url(self) -> str | None:
        """What the page's relative links are relative to."""
        base = self.document.select_one("base[href]")
        return (_joined(self.url, base.attr("href") or "") if base else None) or self.url

    @cached_property
    def references(self) -> dict[str, list[Element]]:
        """Each `href` and `src` as it is written, with the elements that have it."""
        found: dict[str, list[Element]] = {}
        for element in self.document.select("[href], [src]"):
            found.setdefault((element.attr("href") or element.attr("src") or "").strip(), []).append(element)
        return found

    @cached_property
    def has_routes(self) -> bool:
        return self.document.select_one(f"head > meta[name={ROUTES_MARK}]") is not None

    def link_to(self, reference: str) -> str | None:
        """Return the address of the page that a link leads to, if that is a web page."""
        return (routed_url if "#" in reference and self.has_routes else web_url)(reference, self.base_url)

    def absolute(self, reference: str) -> str | None:
        """The absolute form of a link on this page, if it has one."""
        return _joined(self.base_url, reference)


def _joined(base: str | None, reference: str) -> str | None:
    if base and (url := plainly_joined(base, reference)):
        return url
    try:
        return join_url(base or reference, reference)
    except ValueError:
        return None
