"""Pages that scripts build. Playwright is imported only when the first one is rendered."""

from gleanery.crawl.browser.chromium import Browser, find_chromium

__all__ = ["Browser", "find_chromium"]
