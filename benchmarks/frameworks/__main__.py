"""Harvests shops that are built with Next.js and Nuxt, and compares each value with their catalogue.

    python -m benchmarks.frameworks FOLDER [SHOP[:RENDER] ...]

The first run installs and builds them in FOLDER, which takes some minutes.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import gleanery
from benchmarks.frameworks.sites import PRODUCTS, build, served

# Scripts build the pages under /live; the others come whole from the server.
SHOPS = {
    "next-app": ("next", "/shop", ("never", "auto", "always")),
    "next-pages": ("next", "/outlet", ("never", "auto", "always")),
    "next-live": ("next", "/live", ("auto",)),
    "nuxt": ("nuxt", "/shop", ("never", "auto", "always")),
    "nuxt-live": ("nuxt", "/live", ("auto",)),
}
SCHEMA = {
    "name": "text",
    "price": "money",
    "sku": "text",
    "description": "text",
    "variants": {"many": True, "fields": {"colour": "text", "stock": "integer"}},
}


def _right_values(records: list[dict[str, Any]]) -> Counter[str]:
    by_name, right = {record["name"]: record for record in records}, Counter(dict.fromkeys(SCHEMA, 0))
    for product in PRODUCTS:
        found = by_name.get(product["name"], {})
        true = product | {"price": {"amount": product["price"], "currency": "USD"}}
        right.update(name for name in SCHEMA if found.get(name) == true[name])
    return right


def _harvest(shop: str, url: str, render: str) -> bool:
    with tempfile.TemporaryDirectory() as project:
        [site] = gleanery.harvest(url, SCHEMA, project=project, settings={"delay": 0, "render": render}).sites
        records = [] if site.error else [record.data for record in gleanery.read_records(project)]
        has_api = any(gleanery.load_recipe(path).api for path in Path(project).glob("recipes/*.yaml"))
    right = _right_values(records)
    scores = ", ".join(f"{name} {count}" for name, count in right.items())
    print(f"{shop}, render {render}: {len(records)} records, {site.verdict}{', by its API' * has_api}; right: {scores}")
    return site.verdict == "complete" and {len(records), *right.values()} == {len(PRODUCTS)}


def main(folder: str, *chosen: str) -> None:
    results = []
    for shop in chosen or SHOPS:
        name, _, only = shop.partition(":")
        framework, path, renders = SHOPS[name]
        build(framework, Path(folder, framework))
        with served(framework, Path(folder, framework)) as root:
            results += [_harvest(name, root + path, render) for render in ([only] if only else renders)]
    sys.exit(not all(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
