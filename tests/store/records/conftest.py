import pytest

from gleanery.store.engine import open_database
from tests.store.databases import database_url, postgres_server

__all__ = ["database_url", "postgres_server"]


@pytest.fixture
def database(database_url):
    with open_database(database_url) as opened:
        yield opened
