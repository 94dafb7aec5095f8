"""The main content of a project's pages: as a Markdown file for each page, or as JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple
from urllib.parse import unquote, urlsplit

from gleanery.errors import GleaneryError
from gleanery.page import Page
from gleanery.page.content import main_content
from gleanery.page.markdown import markdown_of
from gleanery.parallel import map_on_cores
from gleanery.project.site import Site
from gleanery.project.stored_site import StoredSite
from gleanery.search.storage.documents import gone_page_keys
from gleanery.store.keys import digest_of

_MIN_IN_PARALLEL = 150  # how many pages it takes to earn back the start of a process
_LONGEST_NAME = 100  # bytes
_MAX_FOLDERS = 6
_PAGE_ENDING = re.compile(r"\.(?:x?html?|php|aspx?|jsp)$", re.IGNORECASE)
_DEVICE_ON_WINDOWS = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)$", re.IGNORECASE)


class Document(NamedTuple):
    url: str
    site: str
    title: str
    markdown: str
    main_text: str
    main_html: str


class _Task(NamedTuple):
    site: str
    page: Page
    model: Path | None


def documents_of(sites: Iterable[Site], notes: list[str]) -> Iterator[Document]:
    """Read the main content of each current page. `notes` gets a line for each page that could not be read."""
    tasks = (_Task(site.name, page, site.settings.model) for site in sites for page in _current_pages(site))
    for found in map_on_cores(_document_of, tasks, crashed=_crash_note, least=_MIN_IN_PARALLEL):
        if isinstance(found, str):
            notes.append(found)
        else:
            yield found


def write_lines(documents: Iterable[Document], stream: BinaryIO) -> None:
    stream.writelines(f"{json.dumps(each._asdict(), ensure_ascii=False)}\n".encode() for each in documents)


def write_one_file(documents: Iterable[Document], stream: BinaryIO) -> None:
    stream.writelines(f"{_with_front_matter(document)}\n".encode() for document in documents)


def write_files(documents: Iterable[Document], folder: Path) -> int:
    """Write each page to a path like that of its URL, under its site's name; return how many there were."""
    taken: set[str] = set()
    for document in documents:
        name = _name_for(document.url)
        if f"{document.site}/{name}".casefold() in taken:
            name += f"-{digest_of(document.url.encode())[:8]}"
        taken.add(f"{document.site}/{name}".casefold())
        path = folder / document.site / f"{name}.md"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(_with_front_matter(document), "utf-8")
        except OSError as error:
            raise GleaneryError(f"{path}: cannot be written: {error.strerror}.") from None
    return len(taken)


def _current_pages(site: StoredSite) -> Iterator[Page]:
    with site.database.reading() as connection:
        gone = gone_page_keys(connection, site.id)
    return (stored.page() for stored in site.stored_pages() if stored.facts.key not in gone)


def _document_of(task: _Task) -> Document | str:
    page, content = task.page, main_content(task.page, task.model)
    return Document(page.url or "", task.site, page.title, markdown_of(content.html), content.text, content.html)


def _crash_note(task: _Task) -> Document | str:
    return f"Left out {task.page.url}: it crashes the parser."


def _with_front_matter(document: Document) -> str:
    url, title = (json.dumps(text, ensure_ascii=False) for text in (document.url, document.title))
    return f"---\nurl: {url}\ntitle: {title}\n---\n\n{document.markdown}"


def _name_for(url: str) -> str:
    """Only letters, digits and hyphens of the URL are kept, so that no name leads out of the folder."""
    address = urlsplit(url)
    *folders, last = address.path.removeprefix("/").split("/")
    last = "-".join(filter(None, (_PAGE_ENDING.sub("", last) or "index", address.query)))
    return "/".join(map(_safe_name, (*folders[:_MAX_FOLDERS], last)))


def _safe_name(part: str) -> str:
    name = re.sub(r"[^\w-]+", "_", unquote(part)).encode()[:_LONGEST_NAME].decode(errors="ignore")
    return f"{name}_" if not name or _DEVICE_ON_WINDOWS.match(name) else name
