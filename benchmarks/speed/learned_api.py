"""The CPU time of harvesting a scripted shop through its learned API, against rendering each of its pages.

    python -m benchmarks.speed.learned_api [--records 1000] [--rendered 40 120]

Rendering is slow, so it is measured on two smaller shops, and the line through those is extended to the full size.
Give `--rendered 40 1000` to render it all.
"""

import argparse
import ctypes
import multiprocessing
import os
import resource
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from aiohttp import web

import gleanery
from benchmarks.speed.processes import GLEANERY
from benchmarks.speed.serving import served_on_ports

_PR_SET_CHILD_SUBREAPER = 36
_PAGE_SIZE = 20
_WORDS = ("Amber", "Cobalt", "Ivory", "Olive", "Slate", "Teal", "Plum", "Rust", "Sand", "Moss", "Coral")
_KINDS = ("Kettle", "Teapot", "Pitcher", "Ladle", "Platter", "Tureen", "Whisk")
_SHELL = "<!doctype html><html lang=en><title>Kitchen</title><main id=app></main><script src=/app.js></script>"
_APP = """const post = async body => (await fetch('/api', {method: 'POST', body: JSON.stringify(body)})).json();
const list = async page => {
  const {items, pages} = await post({page});
  app.innerHTML = `<ul>${items.map(one => `<li><a href="/p/${one.id}">${one.title}</a>`).join('')}</ul>
    <b>Page ${page} of ${pages}</b><button id=next ${page == pages ? 'disabled' : ''}>Next</button>`;
  next.onclick = () => list(page + 1);
};
const one = async id => {
  const {title, price, about} = await post({id});
  app.innerHTML = `<h1>${title}</h1><b class=price>$${price.toFixed(2)}</b><p>${about}`;
};
location.pathname == '/' ? list(1) : one(location.pathname.slice(3));"""


def _product(number: int) -> dict[str, Any]:
    title = f"{_WORDS[number % 11]} {_KINDS[number % 7]} No. {number}"
    return {
        "id": number,
        "title": title,
        "price": 5 + number * 37 % 400 / 4,
        "about": f"The {title} is glazed by hand.",
    }


async def _answer(size: int, request: web.BaseRequest) -> web.Response:
    if request.path == "/api":
        asked = await request.json()
        if "id" in asked:
            return web.json_response(_product(int(asked["id"])))
        products = map(_product, range(size)[(asked["page"] - 1) * _PAGE_SIZE :][:_PAGE_SIZE])
        items = [{"id": product["id"], "title": product["title"]} for product in products]
        return web.json_response({"items": items, "page": asked["page"], "pages": -(-size // _PAGE_SIZE)})
    if request.path == "/app.js":
        return web.Response(text=_APP, content_type="text/javascript")
    is_page = request.path == "/" or request.path.startswith("/p/")
    return web.Response(text=_SHELL, content_type="text/html", status=200 if is_page else 404)


def _cpu_seconds(command: list[str]) -> float:
    """Chromium's processes outlive their parents, so this process adopts them and waits for them too."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, check=True, capture_output=True)
    servers = {child.pid for child in multiprocessing.active_children()}
    children = Path(f"/proc/self/task/{os.getpid()}/children")
    while orphans := set(map(int, children.read_text().split())) - servers:
        os.waitpid(orphans.pop(), 0)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def _harvests(size: int, render: str, times: int) -> list[float]:
    """Return the CPU time of each harvest of one project. Each must get every record right."""
    costs, true = [], sorted((each["title"], each["price"]) for each in map(_product, range(size)))
    with served_on_ports(partial(_answer, size)) as [url], tempfile.TemporaryDirectory() as project:
        options = ["--fields", "title, price:money", "--project", project, "--delay", "0", "--render", render]
        for _ in range(times):
            costs.append(_cpu_seconds([*GLEANERY, "harvest", url, *options]))
            found = [
                (record.data["title"], record.data["price"]["amount"]) for record in gleanery.read_records(project)
            ]
            assert sorted(found) == true, f"{len(set(found) & set(true))} of {size} records are right"
    print(f"{size} records, render {render}:", ", then ".join(f"{cost:.1f}" for cost in costs), "CPU-s", flush=True)
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1000)
    parser.add_argument("--rendered", type=int, nargs=2, default=(40, 120))
    options = parser.parse_args()
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    first, later = _harvests(options.records, "auto", times=2)
    few, more = options.rendered
    [of_few], [of_more] = (_harvests(size, "always", times=1) for size in (few, more))
    rendering = of_more + (of_more - of_few) / (more - few) * (options.records - more)
    print(f"Rendering {options.records} records: {rendering:.0f} CPU-s")
    print(f"The API takes {first / rendering:.3f} of that on a first harvest, and {later / rendering:.3f} on the next.")


if __name__ == "__main__":
    main()
