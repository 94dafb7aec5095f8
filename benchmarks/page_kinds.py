"""The page classifier's F1, cross-validated by site. `kinds` is the figure of the suite with that name.

python -m benchmarks.page_kinds [--floor 0.90] [--save FOLDER]
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from urllib.parse import urlsplit
from zlib import crc32

from benchmarks.labelled_sites import family_of, folder_of, schema_of
from gleanery.explore.pages.classifier import LIST
from gleanery.explore.training.fit import KindedPage, train_page_model
from gleanery.page.archives.saved import read_pages
from gleanery.schema import load_schema

BUILT_IN = ("article", "product", "realestate", "recipe")
# A camera's page is a product's too, so those sites teach neither as the other's opposite.
SOLD = ("book", "camera", "car")


def suite_pages(others: list[str]) -> Iterator[KindedPage]:
    """One page in three is also a wrong answer for some other schema."""
    for case in (folder_of("kinds") / name for name in ("wcxb", "estate")):
        kinds = tuple(json.loads((case / "case.json").read_text(encoding="utf-8"))["kinds"])
        lines = (case / "truth.jsonl").read_text(encoding="utf-8").split("\n")
        truth = {row["page"]: row for row in map(json.loads, filter(None, lines))}
        for page in read_pages([case / "pages"]):
            row = truth[Path(page.source).name]
            site = family_of(row.get("site") or urlsplit(page.url or "").hostname or row["page"])
            kind = LIST if row["page_type"] in ("listing", "collection") else row["page_type"]
            draw = crc32(row["page"].encode()) % (3 * len(others))
            other = [name for name in others[draw : draw + 1] if not (kind == "product" and name in SOLD)]
            yield KindedPage(site, page, kind, asked=tuple(dict.fromkeys([*kinds, *other])), scored=kinds)


def further_pages() -> Iterator[KindedPage]:
    for suite, count in (("products", 3), ("recipes", 1), ("swde", 3)):
        for case in sorted(folder_of(suite).iterdir()):
            kind = schema_of(case).name
            for page, _ in zip(read_pages([case / "pages"]), range(count), strict=False):
                yield KindedPage(family_of(case.name), page, kind, asked=(kind,), scored=())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--floor", type=float, default=0)
    parser.add_argument("--save", type=Path, help="keep the model that trained on all sites in this folder")
    options = parser.parse_args()
    own = [schema_of(case) for case in sorted(folder_of("swde").iterdir())]
    schemas = {schema.name: schema for schema in (*map(load_schema, BUILT_IN), *own)}
    others = [name for name in schemas if name not in ("article", "product")]
    with tempfile.TemporaryDirectory() as scratch:
        pages = (page for source in (suite_pages(others), further_pages()) for page in source)
        report = train_page_model(pages, list(schemas.values()), options.save or Path(scratch))
    figure = fmean(report.f1.values())
    print(", ".join(f"{name} {f1:.3f}" for name, f1 in report.f1.items()))
    print(f"kinds {figure:.3f} ({report.pages} pages, {report.sites} sites, 5 folds by site)")
    return int(figure < options.floor)


if __name__ == "__main__":
    sys.exit(main())
