"""Word F1 of the main-content model on sites that it did not train on.

    python -m benchmarks.content_accuracy FOLDER [--floor 0.80] [--output src/gleanery/page/content]

FOLDER is what `../shared/score --where main-text` prints. With that --output, this trains the shipped model.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from gleanery.page.archives.saved import read_pages
from gleanery.page.content.training import LabelledPage, train_content_model

_PUBLIC_SECOND_LEVELS = {"co", "com", "org", "net", "ac", "gov", "edu"}


def site_of(url: str) -> str:
    """Subdomains often share a theme, so they count as one site."""
    names = (urlsplit(url).hostname or url).split(".")
    return ".".join(names[-3:] if len(names) > 2 and names[-2] in _PUBLIC_SECOND_LEVELS else names[-2:])


def labelled_pages(suite: Path) -> Iterator[LabelledPage]:
    for case in sorted(suite.iterdir()):
        rows = map(json.loads, (case / "truth.jsonl").read_bytes().splitlines())
        truth = {row["page"]: row for row in rows if "main_text" in row}
        for page in read_pages([case / "pages"]) if truth else ():
            if row := truth.get(Path(page.source or "").name):
                yield LabelledPage(site_of(page.url or row["page"]), page, row["main_text"], kind=row["page_type"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--floor", type=float, default=0)
    parser.add_argument("--output", type=Path, help="where to save the model that is trained on all the pages")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        report = train_content_model(labelled_pages(options.folder), options.output or Path(scratch), options.folds)
    if report.f1 is None:
        return
    print(", ".join(f"{kind} {figure:.3f}" for kind, figure in report.by_kind.items()))
    print(f"main-text {report.f1:.3f} on {report.pages} pages of {report.sites} sites, {options.folds} folds")
    if report.f1 < options.floor:
        sys.exit(f"That is under the floor of {options.floor}.")


if __name__ == "__main__":
    main()
