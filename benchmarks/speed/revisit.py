"""Revisits of a loopback shop that sends no validators, against its first harvest.

python -m benchmarks.speed.revisit [PRODUCTS]
"""

import multiprocessing
import re
import sys
import tempfile
from functools import partial
from multiprocessing.sharedctypes import Synchronized

from aiohttp import web

import gleanery
from benchmarks.speed.harvest.shop import handle
from benchmarks.speed.processes import GLEANERY, cost_of
from benchmarks.speed.serving import served_on_ports

VISITS = (
    "The first harvest",
    "No page has changed",
    "Every page has a new token",
    "And every price is $1 more",
    "And every price has a 1 before",
)
NEW_TOKENS, SMALL_RISES, LARGE_RISES = 2, 3, 4
PRICE = re.compile(r'(?<="buy__price">\$)\d+')


async def changing(products: int, visit: Synchronized, request: web.BaseRequest) -> web.Response:
    response = await handle(products, request)
    if visit.value >= NEW_TOKENS:
        response.text = response.text.replace("</footer>", f'<input type="hidden" value="{visit.value}"></footer>')
    if visit.value >= SMALL_RISES:
        lead = "1" * (visit.value >= LARGE_RISES)
        response.text = PRICE.sub(lambda dollars: f"{lead}{int(dollars[0]) + 1}", response.text)
    return response


def main() -> None:
    products, visit = int(sys.argv[1]) if sys.argv[1:] else 5000, multiprocessing.Value("i")
    with served_on_ports(partial(changing, products, visit)) as (root,), tempfile.TemporaryDirectory() as project:
        costs = []
        for visit.value, name in enumerate(VISITS):
            costs.append(
                cost_of((*GLEANERY, "harvest", root, "--schema", "product", "--project", project, "--delay", 0))
            )
            changed = sum(change.kind == "changed" for change in gleanery.changes(project))
            assert changed == products * max(0, visit.value - NEW_TOKENS)
            share = costs[-1].cpu_seconds / costs[0].cpu_seconds
            print(f"{name:32}{costs[-1].cpu_seconds:6.1f} CPU s{share:6.2f}×{costs[-1].megabytes:6.0f} MB")


if __name__ == "__main__":
    main()
