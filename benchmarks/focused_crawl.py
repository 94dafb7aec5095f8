"""Requests needed for 95% of a generated site's targets: the survey and the guided crawl against breadth first.

python -m benchmarks.focused_crawl [--pages 20000] [--most 0.333]
"""

import argparse
import sys
from collections import deque
from math import ceil

from gleanery.schema import load_schema
from tests.support.driver import ORIGIN, Run
from tests.support.sites import Portal, posts, products, projects

TARGET_SHARE, WANTED = 0.05, 0.95


def portal_of(pages: int, address: str) -> Portal:
    """A shop within a large magazine. All lists have ten items, so every section is deep, and no sitemap helps."""
    shop = products(round(pages * TARGET_SHARE), address=address)
    kinds = [posts(round(pages * 0.55), paragraphs=2, address=address), shop, projects(round(pages * 0.15))]
    return Portal(kinds, related=0, tags=round(pages * 0.175))


def requests_until(requested: list[str], targets: set[str]) -> int | None:
    reached = [count for count, path in enumerate(requested, 1) if path in targets]
    enough = ceil(WANTED * len(targets))
    return reached[enough - 1] if len(reached) >= enough else None


def breadth_first(site: Portal) -> list[str]:
    run, waiting, seen = Run(site, None), deque([ORIGIN + "/"]), {ORIGIN + "/"}
    while waiting:
        new = [link.url for link in run.fetch(waiting.popleft())[1] if link.url not in seen]
        seen.update(new)
        waiting += new
        run.pages.clear()
    return run.requested


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=20_000)
    parser.add_argument("--most", type=float, default=1 / 3, help="fail above this share of breadth first's requests")
    options = parser.parse_args()
    ratios = []
    for title, address in (("in folders", "/{section}/{slug}"), ("at bare slugs, like the posts", "/{slug}")):
        site = portal_of(options.pages, address)
        targets, plain = set(site.kinds[1].paths), breadth_first(site)
        run = Run(site, load_schema("product")).harvest()
        ours, theirs = requests_until(run.requested, targets), requests_until(plain, targets)
        ratios.append(ours / theirs if ours else float("inf"))
        print(
            f"targets {title}: {len(plain)} pages, {len(targets)} targets. 95% after {ours} requests, "
            f"breadth first {theirs}: {ratios[-1]:.3f}. In all {len(run.requested)} requests and "
            f"{len(targets.intersection(run.targets))} targets; by address alone, held out: "
            f"precision {run.verdict.patterns.precision}, recall {run.verdict.patterns.recall}"
        )
    return int(max(ratios) > options.most)


if __name__ == "__main__":
    sys.exit(main())
