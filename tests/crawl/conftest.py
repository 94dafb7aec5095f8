import contextlib
import os

import pytest

from gleanery.crawl import BrowserMissing
from gleanery.crawl.browser import find_chromium
from tests.crawl.server import Server


@pytest.fixture
def serve():
    """Start servers that last until the test ends."""
    with contextlib.ExitStack() as servers:
        yield lambda routes=None, **options: servers.enter_context(Server(routes, **options))


@pytest.fixture
def chromium():
    pytest.importorskip("playwright")
    try:
        return find_chromium()
    except BrowserMissing:
        pytest.skip("Chromium is not installed")


@pytest.fixture(autouse=True)
def _no_proxy_from_outside(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
