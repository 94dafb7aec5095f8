"""Requests until 90% of a real site's records have come, against the fewest pages that hold so many.

python -m benchmarks.requests_needed [SITE ...]

The records are those that the survey's recipe reads from the pages taken as targets. Dead links count as requests.
"""

import json
import re
import sys
from functools import partial
from math import ceil
from pathlib import Path
from urllib.parse import unquote, urlsplit

from benchmarks.labelled_sites import folder_of
from gleanery.recipe.extractor import Extractor
from gleanery.schema import load_schema
from gleanery.schema.layout import PAGE
from tests.support.driver import ORIGIN, Run

WANTED = 0.9


def page_at(root: Path, path: str) -> bytes | None:
    file = root / unquote(urlsplit(path).path).lstrip("/")
    file = file / "index.html" if file.is_dir() else file
    return file.read_bytes() if file.suffix == ".html" and file.is_file() else None


def harvested(case: Path) -> Run:
    settings, root = json.loads((case / "case.json").read_text()), case / "www"
    schema = load_schema(case / settings["schema"] if (case / settings["schema"]).exists() else settings["schema"])
    listed = [path for file in root.glob("sitemap*.xml") for path in re.findall("<loc>(/.*?)</loc>", file.read_text())]
    return Run(partial(page_at, root), schema, settings["start"], sitemap=tuple(listed)).harvest()


def records_by_request(run: Run) -> list[set[str]]:
    extractor, targets = Extractor(run.verdict.recipe), set(run.targets)
    pages = (run.fetch(ORIGIN + path)[0] if path in targets else None for path in list(run.requested))
    return [{r.data.get(PAGE) or repr(r.data) for r in extractor.records(page)} if page else set() for page in pages]


def pages_until(pages: list[set[str]], enough: int) -> int:
    seen: set[str] = set()
    for count, records in enumerate(pages, 1):
        seen |= records
        if len(seen) >= enough:
            return count
    return len(pages)


def fewest_pages(pages: list[set[str]], enough: int) -> int:
    """Take the fullest pages first, as if their URLs were known and no record were on two of them."""
    sizes, count = sorted(map(len, pages)), 0
    while enough > 0:
        enough, count = enough - sizes.pop(), count + 1
    return count


def main() -> None:
    cases = [case for suite in ("sites", "catalogues") for case in sorted(folder_of(suite).iterdir())]
    for case in (case for case in cases if case.name in sys.argv[1:] or len(sys.argv) == 1):
        pages = records_by_request(harvested(case))
        total = len(set().union(*pages))
        enough = ceil(WANTED * total)
        needed, fewest = pages_until(pages, enough), fewest_pages(pages, enough)
        print(f"{case.parent.name}/{case.name}: {enough} of {total} records after {needed} requests; fewest {fewest}")


if __name__ == "__main__":
    main()
