"""`reextract` against parsing alone, on SWDE's sites of 200 pages; and on two cores against one, on an invented shop.

python -m benchmarks.speed.reextraction [PRODUCTS]
"""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path

from aiohttp import web

import gleanery
from benchmarks.labelled_sites import folder_of
from benchmarks.speed.extraction import ROUNDS, cpu_seconds, parse
from benchmarks.speed.harvest.shop import shop_of
from benchmarks.speed.processes import GLEANERY, cost_of
from benchmarks.speed.serving import served_on_ports
from gleanery.parallel import CORES_VARIABLE

MIN_PAGES = 200


async def saved_page(files: list[Path], request: web.BaseRequest) -> web.Response:
    """The root lists the files, and nothing else is there."""
    by_path = {f"/saved/{file.stem}": file for file in files}
    if request.path in by_path:
        return web.Response(body=by_path[request.path].read_bytes(), content_type="text/html")
    links = "".join(f'<li><a href="{path}">{path}</a>' for path in by_path)
    return web.Response(text=f"<ul>{links}</ul>", content_type="text/html", status=200 if request.path == "/" else 404)


def against_parsing() -> None:
    pages = parsing = reextracting = 0
    for case in sorted(folder_of("swde").iterdir()):
        if len(files := sorted(case.glob("pages/*.html"))) < MIN_PAGES:
            continue
        with served_on_ports(partial(saved_page, files)) as (root,), tempfile.TemporaryDirectory() as project:
            like = (f"{root}saved/{files[0].stem}",)
            settings = gleanery.Settings(delay=0, render="never", include=("/saved/",), like=like)
            summary = gleanery.harvest(root, case / "schema.yaml", project=project, settings=settings)
            assert summary.sites[0].targets == len(files)
            rounds = [
                (cpu_seconds(parse, case / "pages"), cpu_seconds(gleanery.reextract, project)) for _ in range(ROUNDS)
            ]
        pages += len(files)
        parsing += min(seconds for seconds, _ in rounds)
        reextracting += min(seconds for _, seconds in rounds)
    print(
        f"swde, {pages} pages: parsing alone {pages / parsing:,.0f} a CPU-second,"
        f" reextract {pages / reextracting:,.0f}, which is {parsing / reextracting:.2f} of that speed"
    )


def on_two_cores(products: int) -> None:
    with shop_of(products) as root, tempfile.TemporaryDirectory() as project:
        cost_of((*GLEANERY, "harvest", root, "--schema", "product", "--project", project, "--delay", 0))
        one, two = (cost_of((*GLEANERY, "reextract", "--project", project), {CORES_VARIABLE: n}).seconds for n in "12")
    print(f"reextract, {products:,} pages: {one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f} times as fast")


def main() -> None:
    if products := int(sys.argv[1]) if sys.argv[1:] else 20_000:
        on_two_cores(products)
    os.environ[CORES_VARIABLE] = "1"
    against_parsing()


if __name__ == "__main__":
    main()
