"""What a browser's "save page" leaves: MHTML, or HTML with a note of its address and a folder of its parts."""

import re
from pathlib import Path

from gleanery.page.decoding import decode, is_binary
from gleanery.page.page import Page
from gleanery.page.urls import web_url

# The folder's ending is in the browser's language.
_PARTS_ENDINGS = (
    "_files", ".files", "-Dateien", "-filer", "_fichiers", "_archivos", "_arquivos", "_bestanden", "_file", "_pliki",
)  # fmt: skip
# Chromium's note, and the SingleFile extension's.
_SAVED_FROM = re.compile(rb"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(\S+)")
_MIME_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?=[\w-]+:)")
_HEAD = 8192


def page_of_parts(folder: Path) -> Path | None:
    """The saved page whose images, styles and frames this folder holds."""
    stems = [folder.name.removesuffix(ending) for ending in _PARTS_ENDINGS if folder.name.endswith(ending)]
    pages = (folder.with_name(stem + ending) for stem in stems for ending in (".html", ".htm", ".xhtml"))
    return next(filter(Path.is_file, pages), None)


def page_in(body: bytes, file: Path, url: str | None, *, is_named_as_page: bool) -> Page | None:
    """The page in a file's bytes, if they hold one. Without a `url` it has the address that the browser noted."""
    head = body[:_HEAD]
    if is_binary(head):
        return None
    if (start := _MIME_START.match(head)) and b"multipart/related" in head.lower():
        return _in_mhtml(body[start.end() :], file, url)
    if not is_named_as_page and not decode(head).lstrip().startswith("<"):
        return None
    if not url and (noted := _SAVED_FROM.search(head)):
        url = web_url(noted[1].decode(errors="replace"))
    return Page(body, url, source=str(file))


def _in_mhtml(body: bytes, file: Path, url: str | None) -> Page | None:
    """The first HTML part is the page, and any others are its frames."""
    import email  # slow to import

    for part in email.message_from_bytes(body).walk():
        html = part.get_payload(decode=True)
        if part.get_content_subtype() in ("html", "xhtml+xml") and isinstance(html, bytes):
            noted = web_url("".join(str(part.get("Content-Location", "")).split()))
            return Page(html, url or noted, source=str(file), content_type=str(part["Content-Type"]))
    return None


def with_local_parts(body: bytes, folder: Path) -> bytes:
    """The browser has pointed the images at its own copies. Joined to the page's address, they would be false."""
    endings = "|".join(map(re.escape, _PARTS_ENDINGS))
    link = rf'(\s(?:src|srcset|href|poster)=")(?:\./)?(?=[^"/:]+(?:{endings})/)'
    return re.sub(link.encode(), rb"\1%b/" % folder.resolve().as_uri().encode(), body)
