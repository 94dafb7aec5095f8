"""Stored pages, shown so that they run nothing and load nothing from outside."""

from functools import partial
from urllib.parse import quote

from fastapi import APIRouter, Response

from gleanery.annotator.assets import fetch_assets, shown_asset
from gleanery.annotator.pages import has_targets, page_choices, shown_page
from gleanery.annotator.sanitise_html import inert_html
from gleanery.errors import NotFound
from gleanery.project.site import site_named
from gleanery.web.api.shapes import Answer, Body
from gleanery.web.guards import API
from gleanery.web.workspace import Served

router = APIRouter(prefix="/sites/{site}")

# The app has to reach into the frame to find what the pointer is over, so the page keeps our origin. It may do nothing
# with it, since it may run no script.
_PAGE_HEADERS = {
    "Content-Security-Policy": (
        "sandbox allow-same-origin; default-src 'none'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "font-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
    ),
    "X-DNS-Prefetch-Control": "off",
}
_ASSET_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


class StoredPage(Answer):
    url: str
    title: str
    pattern: str
    """The shape of its address."""
    alike: int
    """How many of the pages that were looked at have that shape."""


class StoredPages(Answer):
    has_targets: bool
    """Whether it is known which pages hold records. If so, only those are listed."""
    pages: list[StoredPage]


class ShownPage(Body):
    page: str


class FetchedAssets(Answer):
    saved: int
    left: int
    """How many more there are to fetch, by calling again."""


@router.get("/pages")
def list_pages(site: str, workspace: Served, search: str = "") -> StoredPages:
    """Up to 50 pages to annotate. With no targets and no `search`, one of each shape of address."""
    with workspace.reading() as project:
        found = site_named(project, site)
        return StoredPages.model_validate({"has_targets": has_targets(found), "pages": page_choices(found, search)})


@router.get("/view", response_class=Response, responses={200: {"content": {"text/html": {}}}})
def view_page(site: str, page: str, workspace: Served, styled: bool = True) -> Response:
    """A stored page made harmless. Each element has its path in the attribute `gleanery-path`."""
    with workspace.reading() as project:
        html = inert_html(shown_page(site_named(project, site), page), partial(_address_of, site), styled=styled)
    return Response(html.encode(errors="replace"), headers=_PAGE_HEADERS, media_type="text/html")


@router.get("/asset", response_class=Response, responses={200: {"content": {"*/*": {}}}})
def get_asset(site: str, url: str, workspace: Served) -> Response:
    """A saved stylesheet, image or font. It fetches nothing."""
    with workspace.reading() as project:
        found = shown_asset(site_named(project, site), url, partial(_address_of, site))
    if found is None:
        raise NotFound(f"{url} is not saved.")
    headers = {
        "Content-Type": found[0],
        "Content-Security-Policy": _ASSET_POLICY,
        "Cache-Control": "private, max-age=600",
    }
    return Response(found[1], headers=headers)


@router.post("/assets")
def fetch_page_assets(site: str, body: ShownPage, workspace: Served) -> FetchedAssets:
    """Fetches and saves some of what a stored page needs to look right, its stylesheets first."""
    with workspace.reading() as project:
        found = site_named(project, site)
        return FetchedAssets.model_validate(fetch_assets(found, shown_page(found, body.page)))


def _address_of(site: str, url: str) -> str:
    return f"{API}/sites/{quote(site, safe='')}/asset?url={quote(url, safe='')}"
