from dataclasses import replace

import pytest

from gleanery.store import queue
from gleanery.store.db.engine import open_database
from gleanery.store.keys import digest_of, key_of
from gleanery.store.queue import Entry
from gleanery.store.recipes import add_recipe_version, recipe_version
from gleanery.store.runs import add_counts, counts_of, next_run
from gleanery.store.sites import add_site
from tests.support.databases import (
    database_url,  # noqa: F401
    postgres_server,  # noqa: F401
)

# ruff: noqa: F811


@pytest.fixture
def connection(database_url):
    with open_database(database_url) as database, database.transaction() as connection:
        yield connection


@pytest.fixture
def run(connection):
    return next_run(add_site(connection, "shop", "https://shop.test/").id, None)


def entry(run, path, **others):
    url = f"https://shop.test/{path}"
    return Entry(run.site_id, key_of(url), url, run.number, **others)


def waiting(connection, run):
    return [found.url.removeprefix("https://shop.test/") for found in queue.best_waiting(connection, run, 10)]


def test_the_best_comes_first_and_equals_in_their_order(connection, run):
    claims = {"a": 10, "b": 80, "c": 10, "d": 80}
    queue.offer(connection, [entry(run, p, priority=claims[p], position=n) for n, p in enumerate(claims)])
    assert waiting(connection, run) == ["b", "d", "a", "c"]
    taken = [entry(run, path).key for path in "ab"]
    assert [found.url[-1] for found in queue.best_waiting(connection, run, 10, but=taken)] == ["d", "c"]


def test_only_a_better_claim_changes_an_address(connection, run):
    queue.offer(
        connection, [entry(run, "a", priority=50, depth=3), entry(run, "b", state="dropped", reason="too_deep")]
    )
    queue.offer(connection, [entry(run, "a", priority=20, depth=1), entry(run, "b", priority=10)])
    queue.offer(connection, [entry(run, "a", state="dropped", reason="trap")])
    assert [(e.priority, e.depth, e.reason) for e in queue.best_waiting(connection, run, 9)] == [
        (50, 1, None),
        (10, 0, None),
    ]


def test_a_settled_address_waits_again_only_in_the_next_run(connection, run):
    states = ("done", "failed", "refused")
    queue.save_entries(connection, [entry(run, state, state=state, fetched_run=1, page_key=7) for state in states])
    queue.offer(connection, [entry(run, state, priority=99) for state in states])
    assert waiting(connection, run) == []
    later = next_run(run.site_id, run)
    queue.offer(connection, [entry(later, state) for state in states])
    assert [found.page_key for found in queue.best_waiting(connection, later, 9)] == [7, 7, 7]


def test_a_page_found_nearer_waits_again_if_depth_matters(connection, run):
    queue.save_entries(connection, [entry(run, "a", state="done", depth=3)])
    queue.offer(connection, [entry(run, "a", depth=2)])
    assert waiting(connection, run) == []
    queue.offer(connection, [entry(run, "a", depth=2)], depth_matters=True)
    assert waiting(connection, run) == ["a"]


def test_sites_do_not_share_a_queue(connection, run):
    other = replace(run, site_id=add_site(connection, "other", "https://shop.test/sale").id)
    queue.offer(connection, [entry(run, "a"), entry(other, "a"), entry(other, "b", position=1)])
    assert (waiting(connection, run), waiting(connection, other)) == (["a"], ["a", "b"])


def test_failures_are_counted_by_reason_and_can_be_reopened(connection, run):
    reasons = {"a": "timeout", "b": "not_found", "c": "timeout"}
    queue.save_entries(connection, [entry(run, path, state="failed", reason=why) for path, why in reasons.items()])
    assert queue.count_outcomes(connection, run, "failed") == {"timeout": 2, "not_found": 1}
    assert queue.reopen(connection, run, "failed") == queue.count_waiting(connection, run) == 3


def test_counters_add_up(connection, run):
    add_counts(connection, run, {"requests": 2})
    add_counts(connection, run, {"requests": 3, "new": 1})
    assert counts_of(connection, run) == {"requests": 5, "new": 1}


def test_each_different_recipe_is_a_version(connection, run):
    assert [add_recipe_version(connection, run.site_id, text, "learned").version for text in "aaba"] == [1, 1, 2, 3]
    assert recipe_version(connection, run.site_id, 2).text == "b"


def test_the_stored_hashes_are_fixed():
    assert (
        key_of("https://shop.test/p?b=2&a=1&utm_source=x")
        == key_of("https://shop.test/p?a=1&b=2")
        == 294864420608755620
    )
    assert digest_of(b"") == "e3b0c44298fc1c149afbf4c8996fb924"
