"""A default harvest of a loopback shop against a hand-written Scrapy spider, and against a tenth of the pages.

python -m benchmarks.speed.harvest [--products 20000] [--rounds 1]
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from statistics import median

import gleanery
from benchmarks.speed.harvest.shop import product, shop_of
from benchmarks.speed.processes import GLEANERY, Cost, cost_of


def check(name: str, read: dict[str, tuple[str, float]], products: int) -> None:
    """Speed counts only if every product was found and read rightly."""
    truth = {item.sku: (item.title, float(item.price)) for item in map(product, range(products))}
    if read != truth:
        sys.exit(f"{name} read {len(read.items() & truth.items()):,} of {products:,} products rightly.")


def harvest(root: str, products: int, cores: str = "") -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        command = (*GLEANERY, "harvest", root, "--schema", "product", "--project", folder, "--delay", 0)
        cost = cost_of(command, {"GLEANERY_CORES": cores})
        records = (record.data for record in gleanery.read_records(folder))
        check("Gleanery", {data["sku"]: (data["title"], float(data["price"]["amount"])) for data in records}, products)
    return cost


def scrape(root: str, products: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "items.jsonl")
        cost = cost_of((sys.executable, "-m", "benchmarks.speed.harvest.spider", root, output))
        items = map(json.loads, output.read_text().splitlines())
        check("Scrapy", {item["sku"]: (item["title"], item["price"]) for item in items}, products)
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--products", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=1)
    options = parser.parse_args()
    products, few = options.products, options.products // 10
    with shop_of(products) as root, shop_of(few) as small_root:
        rounds = [
            (scrape(root, products), harvest(root, products), harvest(root, products, "1"), harvest(small_root, few))
            for _ in range(options.rounds)
        ]
    scrapy, default, one_core, small = costs = [
        Cost(*map(median, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)
    ]
    print(f"{'':26}{'pages':>8}{'CPU s':>8}{'wall s':>8}{'MB':>6}{'pages/CPU s':>13}")
    names = ("Scrapy", "Gleanery", "Gleanery on one core", "Gleanery, a tenth")
    for name, pages, cost in zip(names, (products, products, products, few), costs, strict=True):
        figures = f"{cost.cpu_seconds:8.1f}{cost.seconds:8.1f}{cost.megabytes:6.0f}{pages / cost.cpu_seconds:13.0f}"
        print(f"{name:26}{pages:8,}{figures}")
    print(f"Pages per CPU-second against Scrapy: {scrapy.cpu_seconds / default.cpu_seconds:.2f}×", end="")
    print(f"; on one core {scrapy.cpu_seconds / one_core.cpu_seconds:.2f}×")
    print(f"All cores against one: {one_core.seconds / default.seconds:.2f}× as fast")
    print(f"Ten times the pages: {default.cpu_seconds / small.cpu_seconds:.1f}× the CPU time", end="")
    print(f", {default.megabytes / small.megabytes:.2f}× the memory")


if __name__ == "__main__":
    main()
