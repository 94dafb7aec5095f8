"""A project's records, or its pages, as files."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, Literal, get_args

from gleanery.api.records import Selection
from gleanery.errors import GleaneryError, InputError
from gleanery.files.text import replacing
from gleanery.project.downloads import copy_shared_files
from gleanery.project.project import open_project
from gleanery.project.site import Site, sites_of
from gleanery.store.export.flat import FlatTable
from gleanery.store.records import StoredRecord
from gleanery.values.json import dumps

Format = Literal["jsonl", "csv", "xlsx", "parquet", "markdown", "warc"]

_NOT_IN_A_FILE_NAME = re.compile(r'[<>:"/\\|?*%]|^\.')


def export(
    project: str | Path = ".",
    output: str | Path | None = None,
    *,
    format: Format | None = None,
    db: str | None = None,
    table: str | None = None,
    site: str | None = None,
    one_per_group: bool = False,
) -> list[str]:
    """Write to `output`, or to standard output. Gives notes for the user: further files, values that did not fit.

    The format is by default the one that the output's name ends in, or else JSON Lines.
    """
    path = None if output in (None, "-") else Path(str(output))
    format = format or _format_of(path)
    if format not in get_args(Format):
        raise InputError(f'"{format}" is not a format. Choose from: {", ".join(get_args(Format))}.')
    if path is None and format in ("xlsx", "parquet") and sys.stdout.isatty():
        raise InputError(f"{format} is not text. Name a file with --output.")
    selection = Selection(Path(project), db, table, site, one_per_group)
    with open_project(project, db) as opened:
        copy_shared_files(opened)
        own_files = opened.own_files()
        _check_not_among(own_files, [path] if path else [])
    if format in ("markdown", "warc"):
        return _export_pages(selection, path, format)
    if format == "jsonl":
        write_records(selection.records(), path)
        return []
    with selection.flat_tables() as tables:
        return write_tables(tables, path, format, own_files)


def write_records(records: Iterable[StoredRecord], path: Path | None) -> None:
    with _opened(path) as stream:
        stream.writelines(f"{dumps(record.as_dict(exact=True))}\n".encode() for record in records)


def write_tables(tables: list[FlatTable], path: Path | None, format: str, own_files: Sequence[Path] = ()) -> list[str]:
    if format != "xlsx":
        return _export_each(tables, path, format, own_files)
    from gleanery.store.export.xlsx_file import write_xlsx

    with _opened(path) as stream:
        return write_xlsx(tables, stream)


def _format_of(path: Path | None) -> Format:
    ending = Path(path.name.lower().removesuffix(".gz")).suffix if path else ""
    formats: tuple[Format, ...] = get_args(Format)
    if path and path.suffix.lower() == ".md":
        return "markdown"
    for format in formats:
        if ending == f".{format}" and path and (format == "warc" or path.suffix.lower() == ending):
            return format
    if path and path.suffix:
        raise InputError(f"{path}: its name doesn't tell the format. Add --format with one of: {', '.join(formats)}.")
    return "jsonl"


def _check_not_among(own_files: Sequence[Path], outputs: Sequence[Path]) -> None:
    for output in filter(os.path.exists, outputs):
        if any(file.exists() and output.samefile(file) for file in own_files):
            raise InputError(f"{output} is one of the project's own files, and was left as it is. Name another file.")


def _export_each(tables: list[FlatTable], path: Path | None, format: str, own_files: Sequence[Path]) -> list[str]:
    """A file for each table: in the folder, or beside the named file, which takes the main table."""
    write = _writer_of(format)
    if path is None or (path.exists() and not path.is_file() and not path.is_dir()):
        with _opened(path) as stream:
            notes = write(tables[0], stream)
        if others := ", ".join(table.name for table in tables[1:]):
            notes.append(f'That is the table "{tables[0].name}". For the others ({others}) use --table or --output.')
        return notes
    names = [_NOT_IN_A_FILE_NAME.sub(lambda found: f"%{ord(found[0]):02X}", table.name) for table in tables]
    if path.is_dir() or not (path.suffix or path.is_file()):
        paths = [path / f"{name}.{format}" for name in names]
    else:
        paths = [path, *(path.with_name(f"{path.stem}.{name}{path.suffix}") for name in names[1:])]
    _check_not_among(own_files, paths)
    notes = []
    # No file takes its place before all are written, so that they always fit together.
    with ExitStack() as files:
        for table, file in zip(tables, paths, strict=True):
            stream = files.enter_context(_opened(file))
            notes += write(table, stream)
            stream.flush()
    return notes + ([f"Wrote {', '.join(map(str, paths))}."] if paths != [path] else [])


def _writer_of(format: str) -> Callable[[FlatTable, BinaryIO], list[str]]:
    if format == "csv":
        from gleanery.store.export.csv_file import write_csv

        return write_csv
    from gleanery.store.export.parquet_file import write_parquet

    return write_parquet


def _export_pages(selection: Selection, path: Path | None, format: str) -> list[str]:
    from gleanery.crawl.warc import ArchivedPage, write_warc

    if selection.table or selection.one_per_group:
        raise InputError(f"The format {format} holds pages, not records: leave out --table and --one-per-group.")
    with open_project(selection.project, selection.db) as project:
        with project.database.reading() as connection:
            selection.check_site(connection)
        sites = [site for site in sites_of(project) if selection.site in (None, site.name)]
        if format == "markdown":
            return _export_markdown(sites, path)
        pages = (
            ArchivedPage(stored.facts.url, stored.body, stored.facts.content_type, stored.facts.fetched_at)
            for site in sites
            for stored in site.stored_pages()
        )
        with _opened(path) as stream:
            write_warc(pages, stream, compress=path is not None and path.suffix.lower() == ".gz")
    return []


def _export_markdown(sites: list[Site], path: Path | None) -> list[str]:
    """A folder gets a file for each page, a .md file gets them all, and any other output gets JSON Lines."""
    from gleanery.api import markdown_export

    notes: list[str] = []
    documents = markdown_export.documents_of(sites, notes)
    if path and (path.is_dir() or not (path.suffix or path.exists())):
        count = markdown_export.write_files(documents, path)
        return [*notes, f"Wrote {count:,} Markdown file{'s' * (count != 1)} in {path}."]
    is_markdown = path is not None and path.suffix.lower() == ".md"
    with _opened(path) as stream:
        (markdown_export.write_one_file if is_markdown else markdown_export.write_lines)(documents, stream)
    return notes


@contextmanager
def _opened(path: Path | None) -> Iterator[BinaryIO]:
    if path:
        with replacing(path) as draft, draft.open("wb") as stream:
            yield stream
        return
    if not hasattr(sys.stdout, "buffer"):
        raise InputError("Standard output takes only text here, as in a notebook. Name a file to export to.")
    try:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise GleaneryError(f"Standard output cannot be written: {error.strerror}.") from None
