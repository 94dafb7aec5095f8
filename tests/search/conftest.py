import pytest

from gleanery.store.db.engine import open_database
from tests.search.shelf import Shelf


@pytest.fixture
def shelf(database):
    return Shelf(database)


@pytest.fixture
def sqlite_shelf(tmp_path):
    """For what is decided before or after the database is asked."""
    with open_database(tmp_path / "gleanery.db") as database:
        yield Shelf(database)
