"""What all tests share."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of labelled data beside the checkout."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the labelled data in ../shared is absent")
    return SHARED


@pytest.fixture(scope="session")
def gleanery():
    """Run the command line as a user does."""

    def run(*args, stdin="", env=None, cwd=None):
        return subprocess.run(
            [sys.executable, "-m", "gleanery", *map(str, args)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, **(env or {})},
            cwd=cwd,
            timeout=300,
        )

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("GLEANERY_NO_SKIPS"):
        report.outcome = "failed"
    return report
