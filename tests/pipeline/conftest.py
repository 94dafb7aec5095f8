import pytest

from tests.crawl.conftest import _no_proxy_from_outside, chromium  # noqa: F401
from tests.pipeline.shop import SCHEMA, Shop
from tests.store.databases import database_url, postgres_server  # noqa: F401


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
