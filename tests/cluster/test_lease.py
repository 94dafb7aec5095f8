import subprocess
import sys

import pytest

from gleanery.cluster.lease import LOST_DATABASE, LOST_LEASE

LOSES_THE_DATABASE = """
import sys, time
from datetime import timedelta
from gleanery.cluster.lease import Lease
lease = Lease(timedelta(seconds=float(sys.argv[1])), lambda why: print(why, flush=True))
lease.begin()
time.sleep(0.01)
lease.lose_database("The connection was lost.")
"""


@pytest.mark.parametrize(
    ("seconds", "code", "cause"),
    [("3600", LOST_DATABASE, "connection was lost"), ("0.001", LOST_LEASE, "no heartbeat")],
)
def test_a_lapsed_lease_is_named_before_the_connection_that_it_cost(seconds, code, cause):
    done = subprocess.run([sys.executable, "-c", LOSES_THE_DATABASE, seconds], capture_output=True, text=True)
    assert (done.returncode, cause in done.stdout) == (code, True)
