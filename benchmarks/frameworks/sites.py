"""Builds and serves the Next.js and Nuxt shops. It needs Node.js 24 and npm."""

import json
import os
import random
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

_SERVE = {
    "next": ("node_modules/next/dist/bin/next", "start", "--hostname", "127.0.0.1"),
    "nuxt": (".output/server/index.mjs",),
}
_QUIET = {"NEXT_TELEMETRY_DISABLED": "1", "NUXT_TELEMETRY_DISABLED": "1"}
_WOODS = ("Oak", "Ash", "Elm", "Birch", "Walnut", "Maple", "Cedar")
_KINDS = ("Desk Lamp", "Floor Lamp", "Pendant", "Wall Light")
_COLOURS = ("Red", "Green", "Ivory", "Slate", "Amber", "Black")
_SENTENCES = (
    "It is turned by hand & oiled twice.",
    "The shade throws a warm, even light.",
    "Its cable is two metres long.",
    "A dimmer sits in the foot.",
    "Each one has a grain of its own — no two are alike.",
)


def _product(number: int, name: str) -> dict[str, Any]:
    dice = random.Random(number)
    colours = dice.sample(_COLOURS, dice.randint(1, 4))
    # React sends a long text as a row of its own.
    sentences = dice.choices(_SENTENCES, k=40 if number % 5 == 0 else 4)
    return {
        "slug": name.lower().replace(" ", "-"),
        "name": name,
        "sku": f"LM-{dice.randrange(10_000, 99_999)}",
        "price": dice.randrange(80, 900) / 4,
        "description": " ".join([f"This is our {name.lower()}.", *sentences]),
        "variants": [{"colour": colour, "stock": dice.randint(1, 60)} for colour in colours],
    }


PRODUCTS = [_product(*each) for each in enumerate(f"{wood} {kind}" for kind in _KINDS for wood in _WOODS)]


def build(framework: str, folder: Path) -> None:
    """Build the shop in `folder`, unless that has been done."""
    if (done := folder / "built").exists():
        return
    shutil.copytree(Path(__file__).parent / framework, folder, dirs_exist_ok=True)
    (folder / "products.json").write_text(json.dumps(PRODUCTS))
    install = ("install", "--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts")
    for arguments in (install, ("exec", "--", framework, "build")):
        subprocess.run(["npm", *arguments], cwd=folder, env=os.environ | _QUIET, check=True)
    done.touch()


@contextmanager
def served(framework: str, folder: Path) -> Iterator[str]:
    """Run the framework's own production server, and yield its root URL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = os.environ | _QUIET | {"HOST": "127.0.0.1", "PORT": str(port)}
    command, silent = ["node", *_SERVE[framework]], subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=silent, stderr=silent) as node:
        try:
            while not _listens(port):
                if node.poll() is not None:
                    raise RuntimeError(f"The {framework} server ended with status {node.returncode}.")
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            node.terminate()


def _listens(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False
