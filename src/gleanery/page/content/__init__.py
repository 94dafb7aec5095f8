"""A page's main content, without the site's furniture."""

from dataclasses import dataclass
from pathlib import Path

from gleanery.page.page import Page
from gleanery.page.text import lines_of


@dataclass(frozen=True)
class MainContent:
    text: str
    html: str


def main_content(page: Page, model: Path | None = None) -> MainContent:
    root = page.document.main_content() or page.document.select_one("body")
    return MainContent("\n".join(lines_of(root)), root.html) if root else MainContent("", "")
