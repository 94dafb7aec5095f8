"""A default harvest of a loopback shop against Scrapy and Crawlee crawlers, its own floor, and a tenth of the pages.

python -m benchmarks.speed.harvest [--shop goods|books] [--products 12000] [--rounds 1]
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import gleanery
from benchmarks.speed.harvest.books import book, book_shop_of
from benchmarks.speed.harvest.shop import product, shop_of
from benchmarks.speed.processes import GLEANERY, Cost, cost_of

SHOPS = {"goods": (shop_of, product), "books": (book_shop_of, book)}


def check(name: str, items: Iterable[dict[str, Any]], shop: str, products: int) -> None:
    """Speed counts only if every product was found and read rightly. A book has no SKU."""
    wanted = [SHOPS[shop][1](number)._asdict() for number in range(products)]
    truth, read = (
        Counter((item["title"], float(item["price"]), shop == "goods" and item["sku"]) for item in each)
        for each in (wanted, items)
    )
    if read != truth:
        sys.exit(f"{name} read {(read & truth).total():,} of {products:,} products rightly.")


def harvest(shop: str, root: str, products: int, *options: str, cores: str = "") -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        command = (*GLEANERY, "harvest", root, "--schema", "product", "--project", folder, "--delay", 0, *options)
        cost = cost_of(command, {"GLEANERY_CORES": cores})
        records = (record.data for record in gleanery.read_records(folder))
        check("Gleanery", (data | {"price": data["price"]["amount"]} for data in records), shop, products)
    return cost


def scrape(module: str, shop: str, root: str, products: int, selectors: Path | None = None) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "items.jsonl")
        cost = cost_of((sys.executable, "-m", f"benchmarks.speed.harvest.{module}", selectors or shop, root, output))
        check(module, map(json.loads, output.read_text().splitlines()), shop, products)
    return cost


def floor(shop: str, root: str, products: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        cost_of((*GLEANERY, "harvest", root, "--schema", "product", "--project", folder, "--delay", 0, "--learn-only"))
        return scrape("floor", shop, root, products, next(Path(folder, "recipes").glob("*.yaml")))


def report(costs: dict[str, Cost], products: int) -> None:
    print(f"{'':26}{'CPU s':>8}{'wall s':>8}{'MB':>6}{'pages/CPU s':>13}{'× Scrapy':>10}{'× Crawlee':>11}")
    small = costs.pop("a tenth")
    for name, (cpu_seconds, seconds, megabytes) in costs.items():
        scrapy, crawlee = (costs[peer].cpu_seconds / cpu_seconds for peer in ("Scrapy", "Crawlee"))
        figures = f"{cpu_seconds:8.1f}{seconds:8.1f}{megabytes:6.0f}{products / cpu_seconds:13.0f}"
        print(f"{name:26}{figures}{scrapy:10.2f}{crawlee:11.2f}")
    default = costs["Gleanery"]
    print(f"All cores against one: {costs['Gleanery on one core'].seconds / default.seconds:.2f}× as fast")
    print(f"Ten times the pages: {default.cpu_seconds / small.cpu_seconds:.1f}× the CPU time", end="")
    print(f", {default.megabytes / small.megabytes:.2f}× the memory")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shop", choices=SHOPS, default="goods")
    parser.add_argument("--products", type=int, default=12_000)
    parser.add_argument("--rounds", type=int, default=1)
    options = parser.parse_args()
    shop, products, few = options.shop, options.products, options.products // 10
    with SHOPS[shop][0](products) as root, SHOPS[shop][0](few) as small_root:
        work: dict[str, Callable[[], Cost]] = {
            "Scrapy": partial(scrape, "scrapy_peer", shop, root, products),
            "Crawlee": partial(scrape, "crawlee_peer", shop, root, products),
            "Gleanery": partial(harvest, shop, root, products),
            "Gleanery on one core": partial(harvest, shop, root, products, cores="1"),
            "Gleanery with no index": partial(harvest, shop, root, products, "--no-index"),
            "The floor": partial(floor, shop, root, products),
            "a tenth": partial(harvest, shop, small_root, few),
        }
        rounds = [{name: run() for name, run in work.items()} for _ in range(options.rounds)]
    report({name: Cost(*map(median, zip(*(each[name] for each in rounds), strict=True))) for name in work}, products)


if __name__ == "__main__":
    main()
