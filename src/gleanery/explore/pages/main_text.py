"""A target page's main content, by the XPaths that were distilled from its template."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from gleanery.page import Page
from gleanery.page.content import distil_content, main_content, text_at

PAGES_OF_A_TEMPLATE = 12


def main_text_of(
    page: Page,
    xpaths: Iterable[str],
    model: Path | None = None,
    other_record: Callable[[str], str | None] | None = None,
) -> str:
    """By the first XPath that finds any, or else by the model for a single page."""
    found = (text_at(page, xpath, other_record) for xpath in xpaths)
    return next(filter(None, found), "") or main_content(page, model).text


def distil_templates(templates: Iterable[Sequence[Page]], model: Path | None) -> tuple[str, ...]:
    """An XPath for each template. One that also matches another template's pages comes after that template's own."""
    distilled = [(xpath, pages[0]) for pages in templates if pages and (xpath := distil_content(pages, model))]
    reach = {xpath: sum(bool(text_at(page, xpath)) for _, page in distilled) for xpath, _ in distilled}
    return tuple(sorted(reach, key=lambda xpath: reach[xpath]))
