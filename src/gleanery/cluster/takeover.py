"""Gives the sites of a worker that has ended to the others."""

from collections import Counter

from gleanery.cluster import transitions
from gleanery.cluster.jobs import dispatching
from gleanery.cluster.roster import dismiss, end_sessions
from gleanery.cluster.strikes import add_strikes
from gleanery.cluster.timing import Timing
from gleanery.store.cluster import find_submissions
from gleanery.store.db.engine import Database


def take_over(
    database: Database, worker: str, timing: Timing, *, has_died: bool, strikes: Counter[str] | None = None
) -> list[str]:
    """Give a dead worker's sites to the others, and return their names. The death counts as a failure of each.

    Each gets a new job. So if the worker wakes up after all, it finds no job that it could finish or write to.
    """
    with database.transaction() as connection:
        end_sessions(connection, worker)
    with dispatching(database) as connection:
        dismiss(connection, worker)
        add_strikes(connection, strikes or Counter())
        held = find_submissions(connection, state="running", worker=worker)
        for submission in held:
            if has_died:
                transitions.after_loss(connection, submission, timing.first_retry)
            else:
                transitions.queue(connection, submission)
    return [submission.name for submission in held]
