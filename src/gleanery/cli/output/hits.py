"""What the `search` command reads from its arguments, and what it prints."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from gleanery.cli.output.terminal import counted, printable
from gleanery.errors import InputError
from gleanery.search.model import Hit, SearchResults
from gleanery.search.record_lines import record_lines
from gleanery.search.snippets import Marked

_BOLD, _PLAIN = ("\x1b[1;33m", "\x1b[0m"), ("«", "»")


def query_from(arguments: list[str]) -> str:
    """Join the arguments into a query. A mistyped option arrives here too, and is refused."""
    if len(arguments) > 1 and (option := next((word for word in arguments if word.startswith("--")), None)):
        raise InputError(f"No such option: {option}. To search for it, give the whole query as one argument.")
    return " ".join(arguments)


def rebuild(project: Path, db: str | None) -> None:
    from gleanery.cli.output.progress import showing_progress
    from gleanery.pipeline.process.index import rebuild_index

    with showing_progress() as progress:
        pages = rebuild_index(project=project, db=db, progress=progress)
    print(f"Indexed {counted(pages, 'page')}.", file=sys.stderr)


def print_json(results: SearchResults) -> None:
    for hit in results:
        if hit.records:
            from gleanery.values.json import dumps  # keeps amounts exact, but is slow to import

            print(dumps(hit.as_dict(exact=True)))
        else:
            print(json.dumps(hit.as_dict(), ensure_ascii=False))


def print_hits(results: SearchResults, offset: int, *, explain: bool) -> None:
    has_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    for number, hit in enumerate(results, offset + 1):
        title, *lines = _lines(hit, _BOLD if has_colour else _PLAIN, results.fields, explain)
        print(f"{number}. {title}", *(f"   {line}" for line in lines if line), "", sep="\n")
    shown = f"; this is {offset + 1:,} to {offset + len(results):,}" if 0 < len(results) < results.total else ""
    print(f"Found {counted(results.total, 'page')}{shown}.", file=sys.stderr)


def note_unindexed(results: SearchResults) -> None:
    if names := ", ".join(results.unindexed_sites):
        print(f'Not searched, because of the setting "index: false": {printable(names)}.', file=sys.stderr)


def _lines(hit: Hit, marks: tuple[str, str], fields: tuple[str, ...], explain: bool) -> Iterator[str]:
    yield _shown(Marked(hit.title, hit.title_marks), marks) or "(no title)"
    yield printable(hit.url)
    yield _shown(Marked(hit.snippet, hit.snippet_marks), marks)
    yield from map(printable, record_lines(hit, fields))
    if explain:
        shares = (
            f"{name.replace('_', ' ')} {share:.3f} ({share / (hit.score or 1):.0%})"
            for name, share in hit.shares.items()
        )
        yield f"score {hit.score:.3f} = {' + '.join(shares)}"


def _shown(marked: Marked, marks: tuple[str, str]) -> str:
    return "".join(printable(text).join(marks) if is_match else printable(text) for text, is_match in marked.pieces())
