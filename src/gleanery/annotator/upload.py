"""An annotated HTML file that a user brings, laid over the stored page that it is a copy of."""

from pathlib import Path
from typing import NamedTuple

from gleanery.annotator.marks.draft import Draft
from gleanery.annotator.marks.html_import import imported
from gleanery.annotator.marks.model import Marks
from gleanery.annotator.marks.node_paths import MarkablePage
from gleanery.annotator.pages import page_at, shown_page
from gleanery.errors import InputError
from gleanery.page.archives.browser_saves import page_in
from gleanery.project.stored_site import StoredSite


class Imported(NamedTuple):
    marks: Marks
    page: str
    link: int | None
    notices: list[str]


def import_file(site: StoredSite, draft: Draft, name: str, content: bytes, shown: str, link: int | None) -> Imported:
    """A file that doesn't say where it is from, or whose page is not stored, is laid over the `shown` page."""
    if (file := page_in(content, Path(name), None, is_named_as_page=False)) is None:
        raise InputError(f"{name} is not an HTML file.")
    own = page_at(site, file.url) if file.url else None
    page, notices = own or shown_page(site, shown), list[str]()
    if page not in draft.kind(link).pages:
        link = next((id for id, kind in draft.kinds.items() if page in kind.pages or page.url in kind.addresses), link)
    marks, its_link = imported(draft, MarkablePage.of(file), page, link, notices.append)
    return Imported(marks, page.url or "", its_link if own else link, notices)
