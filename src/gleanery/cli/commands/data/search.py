"""The `search` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gleanery.cli.options import Db, Project
from gleanery.cli.startup import short_run

CONTEXT_SETTINGS = {"ignore_unknown_options": True}  # a query may begin with a minus


def search(
    query: Annotated[
        list[str] | None,
        Argument(help='Words, "a phrase", this OR that, -word, prefix*, site:HOST, price<80000, sort:-area.'),
    ] = None,
    project: Project = Path(),
    db: Db = None,
    limit: Annotated[int, Option(metavar="N", min=1, help="The most hits to show.")] = 10,
    offset: Annotated[int, Option(metavar="N", min=0, help="Leave out the first N hits.")] = 0,
    as_json: Annotated[bool, Option("--json", help="A JSON line for each hit.")] = False,
    explain: Annotated[bool, Option("--explain", help="Show what each part adds to a hit's score.")] = False,
    rebuild: Annotated[bool, Option("--rebuild", help="First build the index anew from stored pages.")] = False,
) -> None:
    """Search the harvested pages, and filter and sort them by their records' fields."""
    with short_run():
        from gleanery.api import search
        from gleanery.cli.output import hits

    text = hits.query_from(query or [])
    if rebuild:
        hits.rebuild(project, db)
    if query or not rebuild:
        results = search.search_pages(text, project=project, db=db, limit=limit, offset=offset)
        if as_json:
            hits.print_json(results)
        else:
            hits.print_hits(results, offset, explain=explain)
        hits.note_unindexed(results)
