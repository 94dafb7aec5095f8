"""A target page's main content, by the XPaths that were distilled from its template."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from gleanery.page import Page
from gleanery.page.content import MainContent, content_at, distil_content, main_content
from gleanery.recipe.pages import PagePatterns

PAGES_OF_A_TEMPLATE = 12


def main_content_of(page: Page, patterns: PagePatterns, model: Path | None = None) -> MainContent:
    """By the first XPath that finds any, or else by the model for a single page."""
    found = (content_at(page, xpath) for xpath in patterns.main_content)
    return next(filter(None, found), None) or main_content(page, model)


def distil_templates(templates: Iterable[Sequence[Page]], model: Path | None) -> tuple[str, ...]:
    """An XPath for each template. One that also matches another template's pages comes after that template's own."""
    distilled = [(xpath, pages[0]) for pages in templates if pages and (xpath := distil_content(pages, model))]
    reach = {xpath: sum(content_at(page, xpath) is not None for _, page in distilled) for xpath, _ in distilled}
    return tuple(sorted(reach, key=lambda xpath: reach[xpath]))
