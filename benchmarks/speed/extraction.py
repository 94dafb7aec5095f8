"""`extract` against parsing alone, on the same files in the same run, on one core; and the time that learning takes.

Parsing alone is reading a file, decoding it and building its tree. Extracting also runs the recipe and writes JSON.
"""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import turbohtml

from benchmarks.labelled_sites import folder_of, site_of
from gleanery import extract_records, learn_recipe
from gleanery.page.decoding import decode
from gleanery.parallel import CORES_VARIABLE
from gleanery.recipe import Recipe
from gleanery.values.json import dumps

ROUNDS = 5


def cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def parse(folder: Path) -> None:
    for file in folder.glob("*.html"):
        turbohtml.parse(decode(file.read_bytes()), scripting=True, positions=False)


def extract(folder: Path, recipe: Recipe) -> None:
    for record in extract_records(folder, recipe):
        dumps(record.as_dict())


def main() -> None:
    os.environ[CORES_VARIABLE] = "1"
    for suite in sys.argv[1:] or ("swde", "products"):
        pages = parsing = extracting = 0
        for case in sorted(folder_of(suite).iterdir()):
            site, folder = site_of(case), case / "pages"
            start = time.process_time()
            recipe = learn_recipe(folder, site.schema)
            if len(site.pages) >= 200:
                size = sum(len(page.body) for page in site.pages) / len(site.pages) / 1000
                print(f"  learning from {len(site.pages)} pages of {size:.0f} kB: {time.process_time() - start:.1f} s")
            rounds = [(cpu_seconds(parse, folder), cpu_seconds(extract, folder, recipe)) for _ in range(ROUNDS)]
            pages += len(site.pages)
            parsing += min(seconds for seconds, _ in rounds)
            extracting += min(seconds for _, seconds in rounds)
        print(
            f"{suite}, {pages} pages: parsing alone {pages / parsing:,.0f} a CPU-second,"
            f" extract {pages / extracting:,.0f}, which is {parsing / extracting:.2f} of that speed"
        )


if __name__ == "__main__":
    main()
