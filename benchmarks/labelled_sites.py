"""The labelled sites in ../shared, as training sites."""

import json
import re
import subprocess
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from itertools import islice
from pathlib import Path
from urllib.parse import urlsplit

from gleanery.learn.examples.example import Example
from gleanery.learn.training.dataset import TrainingSite
from gleanery.page.archives.saved import read_pages
from gleanery.schema import Schema, load_schema

SCORE = Path(__file__).resolve().parents[2] / "shared" / "score"
SUITES = ("swde", "estate", "products", "recipes", "open", "rentals")
_AKIN = {
    "film": "movie", "play": "movie", "manga": "anime", "player": "athlete", "jockey": "athlete", "person": "athlete",
    "contract_award": "tender", "event": "concert", "meeting": "concert", "horse_race": "horse",
}  # fmt: skip


@cache
def folder_of(suite: str) -> Path:
    return Path(subprocess.run([SCORE, "--where", suite], capture_output=True, text=True, check=True).stdout.strip())


def family_of(case: str) -> str:
    """One company's sites share their templates, in every country and department."""
    name = case.partition("-")[2] if "." not in case else re.sub(r"^(www\d*|[a-z]{2}(-[a-z]{2})?)\.", "", case)
    return name.partition(".")[0]


def kind_of(schema: str) -> str:
    """Kinds of record that share most of their fields count as one."""
    return _AKIN.get(schema, schema)


def schema_of(case: Path) -> Schema:
    name = json.loads((case / "case.json").read_text(encoding="utf-8"))["schema"]
    return load_schema(case / name if name.endswith(".yaml") else name)


def site_of(case: Path) -> TrainingSite:
    lines = (case / "truth.jsonl").read_text(encoding="utf-8").split("\n")
    rows = [json.loads(line, parse_float=Decimal, parse_int=Decimal) for line in lines if line]
    examples = [Example({name: _values(truth) for name, truth in row["fields"].items()}, row["page"]) for row in rows]
    return TrainingSite(
        case.name,
        schema_of(case),
        list(read_pages([case / "pages"])),
        examples,
        family_of(case.name),
    )


def _values(truth: dict | list | None) -> list:
    if isinstance(truth, dict):
        return truth.get("amount") or truth.get("exactly") or truth["all"]
    return truth or []


def unlabelled_sites(kinds: dict[str, int]) -> Iterator[TrainingSite]:
    """Single pages of products and articles, one to a site, whose only labels are their own JSON-LD."""
    case, seen = folder_of("kinds") / "wcxb", set()
    rows = [json.loads(line) for line in (case / "truth.jsonl").read_text(encoding="utf-8").split("\n") if line]
    for kind, most in kinds.items():
        pages = read_pages(case / "pages" / row["page"] for row in rows if row["page_type"] == kind)
        usable = (page for page in pages if page.url and len(page.body) < 600_000 and b"ld+json" in page.body)
        for page in islice(usable, most):
            host = urlsplit(page.url).hostname
            if host not in seen:
                seen.add(host)
                yield TrainingSite(host, load_schema(kind), [page], family=family_of(host))
