import pytest

from gleanery.crawl import BrowserMissing
from gleanery.crawl.browser import find_chromium
from tests.web.served import serving

_ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture
def app(project):
    """A client of the served `project`, which starts out empty."""
    with serving(project) as client:
        yield client


# Not for the session: Playwright keeps an event loop running in this thread, which other tests don't expect.
@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    try:
        program = find_chromium()
    except BrowserMissing:
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        playwright.expect.set_options(timeout=60_000)
        yield driver.chromium.launch(executable_path=program, args=[_ONLY_LOOPBACK])


@pytest.fixture
def page(browser):
    """A tab of 1280 by 800. An uncaught error in its scripts fails the test."""
    with browser.new_context(viewport={"width": 1280, "height": 800}, locale="en-US") as context:
        context.set_default_timeout(60_000)
        errors = []
        tab = context.new_page()
        tab.on("pageerror", lambda error: errors.append(error.stack or error.message))
        yield tab
    assert not errors
