"""A cluster's throughput with 1, 2 and 4 workers, and what a new page costs. It needs Linux and PostgreSQL.

The sites answer after 0.1 to 0.3 s. A worker has two of them at once, so its jobs bound its throughput, as they do in
real use, until the cores run out. The recipes are learned before the clock starts. Last, one worker crawls all the
sites at one request a second each, which makes for small commits: the costs come from that run.
"""

import argparse
import asyncio
import multiprocessing
import os
import random
import subprocess
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import fmean

import psycopg
from aiohttp import web

from benchmarks.speed.harvest import shop
from benchmarks.speed.processes import GLEANERY
from benchmarks.speed.serving import served_on_ports
from gleanery import Settings, status
from gleanery.cluster import follow, stop, submit
from tests.support.databases import Postgres, new_postgres_database

_PRODUCTS, _JOBS = 10_000, 2
_IN_A_HURRY = "learning"
_AS_DEPLOYED = ("unix_socket_directories=", "wal_compression=on")
_COUNTS = """
SELECT (SELECT count(*) FROM gleanery_pages), pg_current_wal_insert_lsn() - '0/0', pg_database_size(current_database()),
       pg_snapshot_xmax(pg_current_snapshot())::text::bigint
"""
_CONNECTIONS = "SELECT count(*) FROM pg_stat_activity WHERE application_name LIKE 'gleanery %'"
_LOCKS = f"""
SELECT bool_or(relation = 'gleanery_schemas'::regclass AND mode = 'RowExclusiveLock') IS TRUE,
       bool_or(locktype = 'advisory' AND objid = {zlib.crc32(b"index")}) IS TRUE
FROM pg_locks
"""
_PAGES_A_DAY, _DAY = 10_000_000, 86_400
# A meter, what it counts for a page, and what that comes to at so many pages a day.
_COSTS = (
    ("workers", "worker CPU, ms", 1e3, "cores", 1 / _DAY),
    ("postgres", "PostgreSQL CPU, ms", 1e3, "cores", 1 / _DAY),
    ("schema", "a schema's lock, ms", 1e3, "of the time", 1 / _DAY),
    ("index", "the index's lock, ms", 1e3, "of the time", 1 / _DAY),
    ("commits", "writing transactions", 1, "a second", 1 / _DAY),
    ("wal", "WAL, kB", 1e-3, "MB a second", 1e-6 / _DAY),
    ("stored", "stored, kB", 1e-3, "GB a day", 1e-9),
)

_answered = multiprocessing.Value("q", 0)


async def answer(request: web.BaseRequest) -> web.Response:
    if request.headers["User-Agent"] != _IN_A_HURRY:
        await asyncio.sleep(random.uniform(0.1, 0.3))
    _answered.value += 1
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


def wait_for_crawls(db: str, sites: int) -> None:
    stored = {site.name: site.pages for site in status(db=db)}
    while sum(site.state == "running" and site.pages > stored[site.name] for site in status(db=db)) < sites:
        time.sleep(1)


def pages_a_second(seconds: float) -> float:
    before, started = _answered.value, time.perf_counter()
    time.sleep(seconds)
    return (_answered.value - before) / (time.perf_counter() - started)


def costs(server: Postgres, db: str, worker: int, seconds: float) -> dict[str, float]:
    """What each meter gains in that time."""
    with psycopg.connect(db, autocommit=True) as connection:

        def read() -> dict[str, float]:
            counts = map(float, connection.execute(_COUNTS).fetchone())
            return dict(zip(("pages", "wal", "stored", "commits"), counts, strict=True)) | {
                "postgres": cpu_seconds(server.process.pid) - cpu_seconds(connection.info.backend_pid),
                "workers": cpu_seconds(worker),
                "seconds": time.perf_counter(),
            }

        before, looks = read(), []
        while time.perf_counter() < before["seconds"] + seconds:
            looks.append(connection.execute(_LOCKS).fetchone())
            time.sleep(random.uniform(0, 0.01))
        gained = {name: value - before[name] for name, value in read().items()}
        connections = connection.execute(_CONNECTIONS).fetchone()[0]
    schema, index = (gained["seconds"] * fmean(was_held) for was_held in zip(*looks, strict=True))
    return gained | {"schema": schema, "index": index, "connections": connections}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="for each number of workers")
    parser.add_argument("--polite-seconds", type=float, default=75, help="a worker indexes a site's pages once in 75")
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
            started, rates = [], []
            for count in sorted(options.workers):
                started += [stack.enter_context(running_worker(db, _JOBS)) for _ in range(count - len(started))]
                wait_for_crawls(db, _JOBS * count)
                rates.append(pages_a_second(options.seconds))
                print(f"workers: {count}   {rates[-1]:6.1f} pages a second   {rates[-1] / rates[0]:.2f}×", flush=True)
        submit(project=at, settings=Settings(delay=1))
        with running_worker(db, sites) as worker:
            wait_for_crawls(db, sites)
            gained = costs(server, db, worker, options.polite_seconds)
            stop(at)
    print(f"\nFor each of {gained['pages']:.0f} new pages, and for {_PAGES_A_DAY:,} a day:")
    for meter, title, scale, unit, daily_scale in _COSTS:
        cost = gained[meter] / gained["pages"]
        print(f"{title:24}{scale * cost:8.2f}{daily_scale * cost * _PAGES_A_DAY:10.2f} {unit}")
    print(f"{'connections of a worker':24}{gained['connections']:8.0f}")


if __name__ == "__main__":
    main()
