"""Pages that were saved to disk: files, folders and WARC archives."""

import gzip
import json
import os
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from gleanery.errors import InputError
from gleanery.files.text import read_text
from gleanery.page.archives.browser_saves import page_in, page_of_parts, with_local_parts
from gleanery.page.page import Page
from gleanery.page.urls import typed_url, web_url

PAGE_ENDINGS = (".html", ".htm", ".xhtml", ".html.gz", ".htm.gz", ".mhtml", ".mht")
WARC_ENDINGS = (".warc", ".warc.gz")

_ADDRESS_FILE = "urls.json"
_LARGEST_PAGE = 64 * 2**20

T = TypeVar("T")


class SavedFile(NamedTuple):
    """`url` is the address that the folder's urls.json gives it."""

    path: Path
    url: str | None = None
    has_parts: bool = False


class _Beside(NamedTuple):
    addresses: dict[str, str | None]
    pages_with_parts: set[Path | None]


def _print_problem(message: str) -> None:
    print(message, file=sys.stderr)


def read_pages(paths: Iterable[Path | str], report: Callable[[str], None] = _print_problem) -> Iterator[Page]:
    """The pages, read one at a time. A bad file is reported and passed over, unless no page can be read at all."""
    files = saved_files(paths)
    return without_problems((found for file in files for found in pages_in(file)), report)


def saved_files(paths: Iterable[Path | str]) -> list[SavedFile]:
    beside = cache(_beside_pages)
    return [file for path in paths for file in _files_at(Path(path), beside)]


def pages_in(file: SavedFile) -> Iterator[Page | str]:
    """The file's pages, and for each thing that is wrong with it a message."""
    for found in _contents(file):
        yield f"{file.path}: {found}." if isinstance(found, str) else found


def without_problems(results: Iterable[T | str], report: Callable[[str], None]) -> Iterator[T]:
    """What came of the pages. The messages among it are reported; if there is nothing else, they are the error."""
    problems: list[str] = []
    any_page = False
    for found in results:
        if isinstance(found, str):
            problems.append(found)
        else:
            any_page = True
        while any_page and problems:
            report(f"Skipped {problems.pop(0)}")
        if not isinstance(found, str):
            yield found
    if not any_page:
        raise InputError("\n".join(problems) or "No HTML pages in what was given.")


def _files_at(path: Path, beside: Callable[[Path], _Beside]) -> list[SavedFile]:
    def saved(file: Path, url_from_above: str | None = None) -> SavedFile:
        addresses, pages_with_parts = beside(file.parent)
        return SavedFile(file, addresses.get(file.name) or url_from_above, file in pages_with_parts)

    if not os.path.exists(path):  # noqa: PTH110 - the method raises an error for a name that is too long
        raise InputError(f"{path!s:.300}: no such file or folder.")
    if path.name == _ADDRESS_FILE or page_of_parts(path):
        return []  # they come along with `pages/*`
    if not path.is_dir():
        return [saved(path)]
    addresses, files = beside(path).addresses, sorted(_pages_under(path))
    return [saved(file, addresses.get(file.relative_to(path).as_posix())) for file in files] or [SavedFile(path)]


def _pages_under(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        # macOS leaves a hidden twin of each file in archives.
        folders[:] = [name for name in folders if not name.startswith(".") and not page_of_parts(Path(parent, name))]
        for name in names:
            if not name.startswith(".") and name.lower().endswith(PAGE_ENDINGS + WARC_ENDINGS):
                yield Path(parent, name)


def _beside_pages(folder: Path) -> _Beside:
    _, folders, _ = next(os.walk(folder), ("", [], []))
    return _Beside(_addresses_in(folder), {page_of_parts(folder / name) for name in folders})


def _addresses_in(folder: Path) -> dict[str, str | None]:
    file = folder / _ADDRESS_FILE
    if not file.is_file():
        return {}
    try:
        addresses = json.loads(read_text(file))
    except json.JSONDecodeError as error:
        raise InputError(f"{file}:{error.lineno}: not JSON: {error.msg}.") from error
    if not isinstance(addresses, dict) or not all(isinstance(url, str | None) for url in addresses.values()):
        raise InputError(f'{file}: it must map file names to addresses, as in {{"1.html": "https://shop.test/p/1"}}.')
    return {name.strip().replace("\\", "/").removeprefix("./"): _absolute(url or "") for name, url in addresses.items()}


def _absolute(address: str) -> str | None:
    """The address as it was written, if it is one. A bare path says too little to resolve the page's links."""
    address = address.strip()
    return address if web_url(address) else typed_url(address)


def _contents(file: SavedFile) -> Iterator[Page | str]:
    if file.path.is_dir():
        yield "no pages in this folder. Pages are .html, .htm, .html.gz, MHTML and WARC files"
        return
    name = file.path.name.lower()
    try:
        if name.endswith(WARC_ENDINGS):
            from gleanery.page.archives.warc import pages_in_warc  # warcio is slow to import

            yield from pages_in_warc(file.path, _LARGEST_PAGE)
            return
        with file.path.open("rb") as stream:
            status = os.fstat(stream.fileno())
            zipped = stream.peek(2).startswith(b"\x1f\x8b")
            # Asking for more than there is would allocate it all. A pipe states no size.
            size = _LARGEST_PAGE if zipped else status.st_size or _LARGEST_PAGE
            body = (gzip.GzipFile(fileobj=stream) if zipped else stream).read(min(size, _LARGEST_PAGE) + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        yield "the gzip data is damaged"
    except OSError as error:
        yield error.strerror or "it can't be read"
    else:
        if len(body) > _LARGEST_PAGE:
            yield f"it is larger than {_LARGEST_PAGE:,} bytes"
        elif not body.strip():
            yield "it is empty"
        else:
            body = with_local_parts(body, file.path.parent) if file.has_parts else body
            if page := page_in(body, file.path, file.url, is_named_as_page=name.endswith(PAGE_ENDINGS)):
                page.fetched_at = datetime.fromtimestamp(status.st_mtime, UTC)
            yield page or "it is not HTML"
