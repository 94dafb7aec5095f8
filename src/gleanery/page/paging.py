"""The link to a list's next page."""

from gleanery.page.page import Page


def next_page(page: Page) -> str | None:
    link = page.document.select_one("a[rel~=next][href], link[rel~=next][href]")
    return page.absolute(link.attr("href") or "") if link else None
