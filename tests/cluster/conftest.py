import sys

import pytest

from tests.cluster.fleet import Fleet, TimedShop
from tests.support.databases import new_postgres_database


@pytest.fixture(autouse=True)
def _has_a_cluster():
    pytest.importorskip("procrastinate", reason="the cluster extra is not installed")
    if sys.platform != "linux":
        pytest.skip("the shops need Linux's timestamps")


@pytest.fixture
def db(postgres_server):
    return new_postgres_database(postgres_server)


@pytest.fixture
def fleet(db, tmp_path):
    with Fleet(db, tmp_path) as started:
        yield started


@pytest.fixture
def shop():
    with TimedShop() as server:
        yield server
