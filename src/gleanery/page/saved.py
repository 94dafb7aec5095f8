"""Pages that were saved to disk: files, folders and WARC archives."""

import gzip
import json
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from gleanery.errors import InputError
from gleanery.page.decoding import decode, is_binary
from gleanery.page.page import Page
from gleanery.page.urls import typed_url, web_url

_PAGE_ENDINGS = (".html", ".htm", ".xhtml", ".html.gz", ".htm.gz")
_WARC_ENDINGS = (".warc", ".warc.gz")
_ADDRESS_FILE = "urls.json"
_LARGEST_PAGE = 64 * 2**20


def _print_problem(message: str) -> None:
    print(message, file=sys.stderr)


def read_pages(paths: Iterable[Path | str], report: Callable[[str], None] = _print_problem) -> Iterator[Page]:
    """The pages, read one at a time. A bad file is reported and passed over, unless no page can be read at all."""
    files = [found for path in paths for found in _files_at(Path(path))]
    return _pages_of(files, report)


def _files_at(path: Path) -> list[tuple[Path, str | None]]:
    """Each file with the address that it came from."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder.")
    if path.name == _ADDRESS_FILE:
        return []  # it comes along with `pages/*`
    if not path.is_dir():
        return [(path, _addresses_in(path.parent).get(path.name))]
    files = sorted(file for file in path.rglob("*") if _is_saved_page(file.relative_to(path)) and not file.is_dir())
    if not files:
        raise InputError(f"{path}: no pages in this folder. Pages are .html, .htm, .html.gz and WARC files.")
    addresses = {folder: _addresses_in(folder) for folder in {path, *(file.parent for file in files)}}
    return [
        (file, addresses[file.parent].get(file.name) or addresses[path].get(file.relative_to(path).as_posix()))
        for file in files
    ]


def _is_saved_page(file: Path) -> bool:
    # Browsers put a saved page's frames in NAME_files, and macOS leaves a hidden twin of each file in archives.
    aside = any(part.startswith(".") or part.endswith("_files") for part in file.parts[:-1])
    return not aside and not file.name.startswith(".") and file.name.lower().endswith(_PAGE_ENDINGS + _WARC_ENDINGS)


def _addresses_in(folder: Path) -> dict[str, str | None]:
    file = folder / _ADDRESS_FILE
    if not file.is_file():
        return {}
    try:
        addresses = json.loads(decode(file.read_bytes()))
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}.") from error
    except json.JSONDecodeError as error:
        raise InputError(f"{file}:{error.lineno}: not JSON: {error.msg}.") from error
    if not isinstance(addresses, dict) or not all(isinstance(url, str | None) for url in addresses.values()):
        raise InputError(f'{file}: it must map file names to addresses, as in {{"1.html": "https://shop.test/p/1"}}.')
    return {name.replace("\\", "/").removeprefix("./"): _absolute(url or "") for name, url in addresses.items()}


def _absolute(address: str) -> str | None:
    """The address as it was written, if it is one. A bare path says too little to resolve the page's links."""
    address = address.strip()
    return address if web_url(address) else typed_url(address)


def _pages_of(files: list[tuple[Path, str | None]], report: Callable[[str], None]) -> Iterator[Page]:
    problems: list[str] = []
    any_page = False
    for file, url in files:
        for found in _contents(file, url):
            if isinstance(found, str):
                problems.append(f"{file}: {found}.")
            else:
                any_page = True
            while any_page and problems:
                report(f"Skipped {problems.pop(0)}")
            if isinstance(found, Page):
                yield found
    if not any_page:
        raise InputError("\n".join(problems) or "No HTML pages in what was given.")


def _contents(file: Path, url: str | None) -> Iterator[Page | str]:
    """The file's pages, or what is wrong with it."""
    name = file.name.lower()
    try:
        if name.endswith(_WARC_ENDINGS):
            from gleanery.page.warc import pages_in_warc  # warcio is slow to import

            yield from pages_in_warc(file, _LARGEST_PAGE)
            return
        with file.open("rb") as stream:
            zipped = stream.peek(2).startswith(b"\x1f\x8b")
            body = (gzip.GzipFile(fileobj=stream) if zipped else stream).read(_LARGEST_PAGE + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        yield "the gzip data is damaged"
    except OSError as error:
        yield error.strerror or "it can't be read"
    else:
        if len(body) > _LARGEST_PAGE:
            yield f"it is larger than {_LARGEST_PAGE:,} bytes"
        elif not body.strip():
            yield "it is empty"
        elif is_binary(body):
            yield "it is not HTML"
        else:
            yield Page(body, url, source=str(file))
