"""Runs a search for the command line. Loading Typer takes a quarter of its time, so a plain call goes without."""

import gc
import getopt
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

LIMIT = 10

_OPTIONS = ("project=", "db=", "limit=", "offset=", "json", "explain")


def plain_search(arguments: list[str]) -> Callable[[], None] | None:
    """The search that the arguments ask for. None leaves anything unusual, and every mistake, to the full parser."""
    named = {word[2:].partition("=")[0] for word in arguments if word.startswith("--")}
    if not named <= {option.rstrip("=") for option in _OPTIONS}:
        return None  # getopt would take an abbreviation
    try:
        pairs, query = getopt.gnu_getopt(arguments, "", list(_OPTIONS))
        given = dict(pairs)
        limit, offset = int(given.get("--limit", LIMIT)), int(given.get("--offset", 0))
    except (getopt.GetoptError, ValueError):
        return None
    if not query or limit < 1 or offset < 0:
        return None
    return partial(
        run_search, query, Path(given.get("--project", "")), given.get("--db"), limit=limit, offset=offset,
        as_json="--json" in given, explain="--explain" in given, rebuild=False,
    )  # fmt: skip


def run_search(
    query: list[str],
    project: Path,
    db: str | None,
    *,
    limit: int,
    offset: int,
    as_json: bool,
    explain: bool,
    rebuild: bool,
) -> None:
    # Idle threads for linear algebra, and collecting garbage among the imports, would be a third of a search's time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()
    from gleanery.api import search
    from gleanery.cli import hits

    gc.freeze()
    gc.enable()
    text = hits.query_from(query)
    if rebuild:
        hits.rebuild(project, db)
    if query or not rebuild:
        results = search.search_pages(text, project=project, db=db, limit=limit, offset=offset)
        if as_json:
            hits.print_json(results)
        else:
            hits.print_hits(results, offset, explain=explain)
