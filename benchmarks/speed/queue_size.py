"""The CPU time for a page with 1,000,000 URLs waiting over 1,000 hosts, against a small queue. A port is a host.

python -m benchmarks.speed.queue_size [--hosts 1000] [--waiting 1000]
"""

import argparse
import tempfile
import time
from statistics import fmean

from aiohttp import web

import gleanery
from benchmarks.speed.serving import served_on_ports
from gleanery.project.project import open_project
from gleanery.project.site import sites_of
from gleanery.store.keys import key_of
from gleanery.store.queue import Entry, offer
from gleanery.store.runs import last_run

FETCHED = 20  # pages from each host
SMALL_HOSTS = 50
SMALL_RUNS = 10  # one is over so soon that it shows only how fast the machine was just then


async def handle(request: web.BaseRequest) -> web.Response:
    links = "".join(f'<a href="/note/{number}">Note {number}</a> ' for number in range(FETCHED + 1))
    words = " ".join(f"{request.path}/{number}" for number in range(100))
    page = f"<html lang=en><title>{request.path}</title><nav>{links}</nav><main><p>{words}</main>"
    is_page = request.path == "/" or request.path.startswith("/note/")
    return web.Response(text=page, content_type="text/html", status=200 if is_page else 404)


def fill_queues(folder: str, waiting: int) -> None:
    """Behind the addresses that the start pages have put there."""
    with open_project(folder) as project:
        for site in sites_of(project):
            with project.database.transaction() as connection:
                run = last_run(connection, site.id)
                urls = (f"{site.url}note/{number}" for number in range(FETCHED + 1, waiting))
                entries = (Entry(site.id, key_of(url), url, run.number, position=at) for at, url in enumerate(urls))
                offer(connection, list(entries))


def cost_of_a_page(hosts: int, waiting: int) -> float:
    with served_on_ports(handle, hosts) as roots, tempfile.TemporaryDirectory() as folder:
        gleanery.harvest(roots, project=folder, settings=gleanery.Settings(delay=0), max_pages=1)
        fill_queues(folder, waiting)
        started = time.process_time()
        summary = gleanery.harvest(project=folder, max_pages=FETCHED)
        seconds = time.process_time() - started
        assert [site.pages for site in summary.sites] == [1 + FETCHED] * hosts
    return seconds / (hosts * FETCHED)


def measured(hosts: int, waiting: int, runs: int = 1) -> float:
    cost = fmean(cost_of_a_page(hosts, waiting) for _ in range(runs))
    print(f"{hosts * waiting:9,} URLs over {hosts:5,} hosts: {cost * 1000:.2f} ms of CPU a page")
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hosts", type=int, default=1000)
    parser.add_argument("--waiting", type=int, default=1000, help="for each host")
    options = parser.parse_args()
    before = measured(SMALL_HOSTS, FETCHED + 1, SMALL_RUNS)
    large = measured(options.hosts, options.waiting)
    after = measured(SMALL_HOSTS, FETCHED + 1, SMALL_RUNS)
    print(f"The large queue against the quicker small one: {large / min(before, after):.2f}×")


if __name__ == "__main__":
    main()
