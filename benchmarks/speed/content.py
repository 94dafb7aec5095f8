"""Main content against trafilatura: CPU time from bytes to text, on the same pages, in turns.

    pip install trafilatura
    python -m benchmarks.speed.content FOLDER [--pages 300] [--floor 5]

FOLDER is what `../shared/score --where main-text` prints.
"""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path

import trafilatura

from benchmarks.content_accuracy import labelled_pages
from gleanery.page import Page
from gleanery.page.content import main_content


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=300)
    parser.add_argument("--floor", type=float, default=0, help="the least ratio to trafilatura's defaults")
    options = parser.parse_args()
    pages = [labelled.page for labelled in labelled_pages(options.folder)]
    pages = pages[:: max(len(pages) // options.pages, 1)][: options.pages]
    extractors = {
        "gleanery": lambda page: main_content(Page(page.body, page.url)).text,
        "trafilatura": lambda page: trafilatura.extract(page.body, page.url),
        "trafilatura, fast=True": lambda page: trafilatura.extract(page.body, page.url, fast=True),
    }
    for extract in extractors.values():
        extract(pages[0])  # Models and word lists load on first use.
    seconds: Counter[str] = Counter()
    for page in pages:
        for name, extract in extractors.items():
            started = time.process_time()
            extract(page)
            seconds[name] += time.process_time() - started
    for name, total in seconds.items():
        print(f"{name}: {1000 * total / len(pages):.1f} ms a page, {total / seconds['gleanery']:.1f} times Gleanery's")
    if seconds["trafilatura"] < options.floor * seconds["gleanery"]:
        sys.exit(f"That is under the floor of {options.floor}.")


if __name__ == "__main__":
    main()
