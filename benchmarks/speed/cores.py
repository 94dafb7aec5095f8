"""Two cores against one: the wall time of whole commands, start included. Their output must be the same.

python -m benchmarks.speed.cores [SCALE]      a scale of 0.1 takes a tenth of the pages
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.labelled_sites import folder_of
from gleanery.parallel import CORES_VARIABLE


def run(cores: int, *arguments: object) -> tuple[float, bytes]:
    command = [sys.executable, "-m", "gleanery", *map(str, arguments)]
    limits = {CORES_VARIABLE: str(cores), "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    start = time.perf_counter()
    done = subprocess.run(command, env=os.environ | limits, capture_output=True, check=True)
    return time.perf_counter() - start, done.stdout


def compare(name: str, *arguments: object) -> None:
    (on_one, first), (on_two, second) = (run(cores, *arguments) for cores in (1, 2))
    if first != second:
        sys.exit(f"{name}: the output differs")
    print(f"{name}: {on_one:.1f} s on one core, {on_two:.1f} s on two, {on_one / on_two:.2f} times as fast")


def main() -> None:
    scale = float(sys.argv[1]) if sys.argv[1:] else 1
    case = folder_of("swde") / "camera-amazon"
    pages, count = case / "pages", len(list(case.glob("pages/*.html")))
    with tempfile.TemporaryDirectory() as scratch:
        recipe = Path(scratch, "recipe.yaml")
        compare(f"learn, {count} pages", "learn", pages, "--schema", case / "schema.yaml", "--output", recipe)
        times = max(1, round(100 * scale))
        compare(f"extract, {times * count:,} pages", "extract", *[pages] * times, "--recipe", recipe)
        times = max(1, round(8 * scale))
        compare(f"inspect, {times * count:,} pages", "inspect", *[pages] * times, "--schema", "product")
        cases = sorted(folder_of("products").iterdir())[: max(4, round(30 * scale))]
        sites = [shutil.copytree(case / "pages", Path(scratch, case.name)) for case in cases]
        compare(
            f"train, {len(sites)} sites", "train", *sites, "--schema", "product", "--output", Path(scratch, "model")
        )


if __name__ == "__main__":
    main()
