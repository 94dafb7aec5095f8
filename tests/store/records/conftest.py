import pytest

from gleanery.store.db.engine import open_database


@pytest.fixture
def database(database_url):
    with open_database(database_url) as opened:
        yield opened
