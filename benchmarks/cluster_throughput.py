"""A cluster's throughput with 1, 2 and 4 workers, and what a new page costs. It needs Linux and PostgreSQL.

The sites answer after 0.1 to 0.3 s. A worker has two of them at once, so its jobs bound its throughput, as they do in
real use, until the cores run out. The recipes are learned before the clock starts. Last, one worker crawls all the
sites at one request a second each, which makes for small commits: the costs of that run are the ones to size by.
"""

import argparse
import asyncio
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psycopg
from aiohttp import web

from benchmarks.harvest_speed import shop
from benchmarks.processes import GLEANERY
from benchmarks.serving import served_on_ports
from gleanery import Settings, status
from gleanery.cluster import follow, stop, submit
from tests.store.databases import Postgres, new_postgres_database

_PRODUCTS, _JOBS = 10_000, 2
_IN_A_HURRY = "learning"
_AS_DEPLOYED = ("unix_socket_directories=", "wal_compression=on")
_COUNTS = """
SELECT (SELECT count(*) FROM gleanery_pages), pg_current_wal_insert_lsn() - '0/0', pg_database_size(current_database()),
       pg_snapshot_xmax(pg_current_snapshot())::text::bigint
"""
_CONNECTIONS = "SELECT count(*) FROM pg_stat_activity WHERE application_name LIKE 'gleanery %'"
_LOCKS = """
SELECT count(*) FILTER (WHERE relation = 'gleanery_schemas'::regclass AND mode = 'RowExclusiveLock') > 0 FROM pg_locks
"""
_COSTS = (
    ("worker CPU, ms", "workers", 1000),
    ("PostgreSQL CPU, ms", "postgres", 1000),
    ("schema's lock held, ms", "locked", 1000),
    ("WAL, kB", "wal", 0.001),
    ("stored, kB", "stored", 0.001),
    ("writing transactions", "commits", 1),
)

Meters = dict[str, float]


async def answer(request: web.BaseRequest) -> web.Response:
    if request.headers["User-Agent"] != _IN_A_HURRY:
        await asyncio.sleep(random.uniform(0.1, 0.3))
    return await shop.handle(_PRODUCTS, request)


def cpu_seconds(pid: int) -> float:
    """Of a process and all below it, running or ended."""
    seconds = 0.0
    with suppress(OSError):  # a child may end at any moment
        times = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
        seconds = sum(map(int, times)) / os.sysconf("SC_CLK_TCK")
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            seconds += sum(cpu_seconds(int(child)) for child in children.read_text().split())
    return seconds


@contextmanager
def running_worker(db: str, jobs: int) -> Iterator[int]:
    with subprocess.Popen([*GLEANERY, "worker", "--db", db, "--jobs", str(jobs)], stderr=subprocess.DEVNULL) as worker:
        try:
            yield worker.pid
        finally:
            worker.terminate()


def measured(server: Postgres, db: str, pids: list[int], sites: int, seconds: float) -> Meters:
    """What each meter gains in that time, once so many sites are being crawled."""
    stored = {site.name: site.pages for site in status(db=db)}
    while sum(site.state == "running" and site.pages > stored[site.name] for site in status(db=db)) < sites:
        time.sleep(1)
    with psycopg.connect(db, autocommit=True) as connection:

        def read() -> Meters:
            counts = map(float, connection.execute(_COUNTS).fetchone())
            return dict(zip(("pages", "wal", "stored", "commits"), counts, strict=True)) | {
                "postgres": cpu_seconds(server.process.pid) - cpu_seconds(connection.info.backend_pid),
                "workers": sum(map(cpu_seconds, pids)),
                "seconds": time.perf_counter(),
            }

        before, looks = read(), []
        while time.perf_counter() < before["seconds"] + seconds:
            looks += connection.execute(_LOCKS).fetchone()
            time.sleep(random.uniform(0, 0.01))
        gained = {name: value - before[name] for name, value in read().items()}
        connections = connection.execute(_CONNECTIONS).fetchone()[0] / len(pids)
    return gained | {"locked": gained["seconds"] * sum(looks) / len(looks), "connections": connections}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="of each run; the last takes three times as long")
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2, 4])
    options = parser.parse_args()
    sites = _JOBS * max(options.workers)
    with served_on_ports(answer, sites) as roots, Postgres(_AS_DEPLOYED) as server, tempfile.TemporaryDirectory() as at:
        db, hurried = new_postgres_database(server.url), Settings(delay=0, user_agent=_IN_A_HURRY)
        submit(roots, "product", project=at, db=db, settings=hurried, learn_only=True)
        with running_worker(db, _JOBS), running_worker(db, _JOBS):
            assert not follow(at).errors
        submit(project=at, settings=Settings(user_agent=Settings().user_agent))
        with ExitStack() as stack:
            pids, rates = [], []
            for count in sorted(options.workers):
                pids += [stack.enter_context(running_worker(db, _JOBS)) for _ in range(count - len(pids))]
                fast = measured(server, db, pids, _JOBS * count, options.seconds)
                rates.append(fast["pages"] / fast["seconds"])
                print(f"workers: {count}   {rates[-1]:6.1f} pages a second   {rates[-1] / rates[0]:.2f}×", flush=True)
        submit(project=at, settings=Settings(delay=1))
        with running_worker(db, sites) as pid:
            polite = measured(server, db, [pid], sites, 3 * options.seconds)
            stop(at)
    print(f"\n{'for each new page':24}{'no delay':>10}{'delay 1 s':>11}")
    for title, meter, scale in _COSTS:
        print(f"{title:24}{scale * fast[meter] / fast['pages']:10.2f}{scale * polite[meter] / polite['pages']:11.2f}")
    print(f"{'connections a worker':24}{fast['connections']:10.0f}{polite['connections']:11.0f}")


if __name__ == "__main__":
    main()
