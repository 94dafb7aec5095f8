"""The pages that a caller names: files, folders and WARC files, addresses, or HTML itself."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, groupby
from os import PathLike, fspath

from gleanery.errors import InputError
from gleanery.page import Page
from gleanery.page.archives.saved import PAGE_ENDINGS, WARC_ENDINGS, SavedFile, pages_in, saved_files, without_problems
from gleanery.page.decoding import is_binary
from gleanery.page.urls import typed_url
from gleanery.recipe.api import ApiCall

PathName = str | PathLike[str]
PageSources = PathName | bytes | Iterable[PathName | bytes]
Report = Callable[[str], None]
PageInput = SavedFile | Page | str
"""A file that is yet to be read, a page, or what is wrong with a page."""


def ignore(message: str) -> None:
    """The default `report`."""


def read_pages(sources: PageSources, report: Report = ignore, delay: float = 1.0) -> Iterator[Page]:
    """Read the pages one at a time. A bad one is reported and passed over, unless no page can be read at all."""
    return without_problems(chain.from_iterable(map(pages_of, page_inputs(sources, delay))), report)


def page_inputs(
    sources: PageSources, delay: float = 1.0, url: str | None = None, calls: Mapping[str, ApiCall] = {}
) -> Iterator[PageInput]:
    """List the pages in their order, without reading the files. `url` is the address of HTML that is given as such."""
    listed = source_list(sources)
    if url is not None and not (len(listed) == 1 and is_html(listed[0])):
        raise InputError("`url` is the address of one page that is given as HTML.")
    runs: list[Iterable[PageInput]] = []
    for kind, run in groupby(listed, _kind_of):
        if kind == "html":
            runs.append([page_from_html(html, url) for html in run])
        elif kind == "url":
            from gleanery.api.pages.fetch import fetch_pages  # the HTTP client is slow to import

            runs.append(fetch_pages(list(map(str, run)), delay, calls))
        else:
            runs.append(chain.from_iterable(map(_inputs_of, saved_files(list(map(str, run))))))
    return chain.from_iterable(runs)


def pages_of(given: PageInput) -> Iterable[Page | str]:
    return pages_in(given) if isinstance(given, SavedFile) else [given]


def name_of(page: Page) -> str:
    """Name the page for a message."""
    return page.source or page.url or "The HTML"


def source_list(sources: PageSources) -> list[str | bytes]:
    is_one = isinstance(sources, str | bytes | PathLike) or not isinstance(sources, Iterable)
    listed: list[object] = [sources] if is_one else list(sources)  # type: ignore[arg-type]
    for source in listed:
        if not isinstance(source, str | bytes | PathLike):
            raise InputError(f"A page is given by its file, its address or its HTML, not as {type(source).__name__}.")
        if source == "":
            raise InputError("A page is given by its file, its address or its HTML, and this one is empty.")
    return list(map(fspath, listed))  # type: ignore[arg-type]


def page_from_html(html: str | bytes, url: str | None = None) -> Page:
    address = None if url is None else typed_url(str(url))
    if url is not None and address is None:
        raise InputError(f'"{url}" is not a web address. Give one such as https://homes.example/.')
    if isinstance(html, bytes):
        if is_binary(html):
            raise InputError("These bytes are not HTML, but a file such as an image or a PDF.")
        return Page(html, address)
    if not isinstance(html, str):
        raise InputError(f"HTML is given as str or bytes, not as {type(html).__name__}.")
    # The text is decoded already, so the encoding that its markup names no longer holds.
    return Page(html.encode(errors="replace"), address, content_type="text/html; charset=utf-8")


def is_html(source: str | bytes) -> bool:
    return isinstance(source, bytes) or "\n" in source.strip() or ("<" in source and "://" not in source[:8])


def is_address(source: str) -> bool:
    """Tell whether a command's argument names a page on the web. The scheme may be left out, unless a file fits."""
    if "://" in source:
        return True
    is_page_name = source.partition("/")[0].lower().endswith(PAGE_ENDINGS + WARC_ENDINGS)
    return not is_page_name and typed_url(source) is not None and not os.path.exists(source)  # noqa: PTH110


def _kind_of(source: str | bytes) -> str:
    """An address needs its scheme here: a mistyped folder such as `shop.test/` must not cause requests."""
    return "html" if is_html(source) else "url" if "://" in str(source) else "path"


def _inputs_of(file: SavedFile) -> Iterable[PageInput]:
    return pages_in(file) if file.path.name.lower().endswith(WARC_ENDINGS) else [file]
