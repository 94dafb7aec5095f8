"""How long a large table takes to open in real Chromium: as it is, sorted, far down, filtered and searched.

    python -m benchmarks.speed.web [--records 100000] [--db URL] [--check]

The records are invented flats of the built-in `realestate`, on two sites. Each figure is the median of three visits,
each with an empty cache, until the records are painted: from following a link within the app, and from the first
request of a new tab. The ratio is to a table of one page, in the same run. With --check, all but the filter and the
search must open in under a second within the app.
"""

import argparse
import random
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from decimal import Decimal
from itertools import islice
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from gleanery.crawl.browser import find_chromium
from gleanery.project.project import writing_to
from gleanery.recipe import Record
from gleanery.schema import load_schema
from gleanery.store.records import PageRecords, prepare_tables
from gleanery.store.sites import add_site

GOAL_SECONDS = 1.0
VISITS = 3
ROWS_SHOWN = 50
SITES = ("north.test", "south.test")
WORDS = (
    "南向き",
    "駅近",
    "リノベーション済み",
    "căn hộ",
    "thoáng mát",
    "quiet street",
    "balcony",
    "Altbau",
    "静かな住宅街",
)
PAINTED = """
new MutationObserver((_, observer) => {
  if (!document.querySelector(".grid > tbody > tr")) return;
  observer.disconnect();
  requestAnimationFrame(() => setTimeout(() => (document.body.dataset.paintedAt = performance.now())));
}).observe(document, { childList: true, subtree: true });
"""


def flats(count: int) -> Iterator[PageRecords]:
    chance, now = random.Random(0), datetime.now(UTC)
    for number in range(count):
        url = f"https://{SITES[number % 2]}/rent/{number}"
        data = {
            "title": f"{' '.join(chance.sample(WORDS, 2))} {number}",
            "deal": "rent",
            "price": {"amount": chance.randrange(30, 300) * 1000, "currency": "JPY"},
            "area": {"amount": Decimal(chance.randrange(150, 900)) / 10, "unit": "m2"},
            "layout": f"{1 + number % 4}LDK",
            "built": 1970 + number % 55,
            "address": f"みのり野市{number % 97}丁目{number % 31}",
            "features": chance.sample(WORDS, 4),
            "description": " ".join(chance.choices(WORDS, k=40)),
            "images": [f"{url}/{photo}.jpg" for photo in range(4)],
        }
        yield PageRecords(SITES[number % 2], url, [Record(url, data, {"price": "7.5万円", "area": "25㎡"})], now)


def fill(folder: Path, db: str | None, count: int) -> None:
    with writing_to(folder, db, create=True) as project:
        project.file.save()
        with project.database.transaction() as connection:
            tables = prepare_tables(connection, load_schema("realestate"))
            for site in SITES:
                add_site(connection, site, f"https://{site}/")
        pages = flats(count)
        while some := list(islice(pages, 2000)):
            with project.database.transaction() as connection:
                tables.write(connection, some)


@contextmanager
def served(count: int, db: str | None) -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="gleanery-web-speed-") as folder:
        fill(Path(folder), db, count)
        command = [sys.executable, "-m", "gleanery", "serve", "--project", folder, "--port", "0"]
        with subprocess.Popen([*command, *(["--db", db] if db else [])], stderr=subprocess.PIPE, text=True) as server:
            try:
                yield re.search(r"http://\S+", server.stderr.readline())[0]
            finally:
                server.terminate()


def visit(browser: Browser, url: str, query: str, *, is_in_app: bool) -> float:
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page, table, began = context.new_page(), f"#/data/realestate?{query}", 0
        page.add_init_script(PAINTED)
        page.goto(f"{url}/{'#/search' if is_in_app else table}", wait_until="commit")
        if is_in_app:
            page.get_by_role("searchbox").wait_for()
            began = page.evaluate("(table) => ((location.hash = table), performance.now())", table)
        return (float(page.locator("body[data-painted-at]").get_attribute("data-painted-at")) - began) / 1000


def seconds_to_open(browser: Browser, url: str, query: str) -> list[float]:
    """Within the app, and in a new tab."""
    return [
        statistics.median(visit(browser, url, query, is_in_app=is_in_app) for _ in range(VISITS))
        for is_in_app in (True, False)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--db", help="An empty PostgreSQL database. Default: SQLite.")
    parser.add_argument("--check", action="store_true")
    options = parser.parse_args()
    last = options.records // ROWS_SHOWN
    opening = {
        "as it is": "",
        "last page": f"page={last}",
        "sorted by price": "sort=-price",
        "sorted by title, last page": f"sort=title&page={last}",
        "one site, sorted, middle page": f"site={SITES[0]}&sort=area&page={last // 4}",
    }
    narrowing = {"filtered": "filter=price<8万円&filter=layout:2LDK", "searched": f"q={options.records - 1}"}
    with sync_playwright() as driver, driver.chromium.launch(executable_path=find_chromium()) as browser:
        with served(ROWS_SHOWN, None) as url:
            small, small_cold = seconds_to_open(browser, url, "")
        print(f"{'':32} {'in the app':12}  new tab")
        print(f"{f'{ROWS_SHOWN} records':32} {small:4.2f} s {'':5}  {small_cold:4.2f} s\n{options.records:,} records:")
        seconds = {}
        with served(options.records, options.db) as url:
            for name, query in (opening | narrowing).items():
                seconds[name], cold = seconds_to_open(browser, url, query)
                print(f"  {name:30} {seconds[name]:4.2f} s {seconds[name] / small:4.1f}×  {cold:4.2f} s")
    if options.check and (slow := [name for name in opening if seconds[name] >= GOAL_SECONDS]):
        sys.exit(f"Not under {GOAL_SECONDS} s: {', '.join(slow)}")


if __name__ == "__main__":
    main()
