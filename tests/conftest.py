"""What all tests share."""

import contextlib
import gc
import os
from pathlib import Path

import pytest

from gleanery.crawl import BrowserMissing
from gleanery.crawl.browser import find_chromium
from gleanery.heap import tune_collector
from gleanery.parallel import usable_cores
from tests.support.databases import database, database_url, postgres_server, templates  # noqa: F401
from tests.support.forks import run_command
from tests.support.server import Server
from tests.support.shop import SCHEMA, Shop

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_configure():
    tune_collector()


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a server or a delay."""
    return usable_cores() + 1


@pytest.fixture(scope="session")
def shared():
    """The folder of labelled data beside the checkout."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the labelled data in ../shared is absent")
    return SHARED


@pytest.fixture(scope="session")
def gleanery():
    """Runs the command line, in a process of its own."""
    return run_command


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


@pytest.fixture(scope="module", autouse=True)
def _frozen_heap():
    """Each harvest collects garbage, and would go through all that the tests have imported."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def _no_proxy_from_outside(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def shop():
    with Shop() as server:
        yield server


@pytest.fixture
def schema(tmp_path):
    (path := tmp_path / "lamp.yaml").write_text(SCHEMA)
    return path


@pytest.fixture
def project(tmp_path):
    return tmp_path / "project"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("GLEANERY_NO_SKIPS"):
        report.outcome = "failed"
    return report
