"""Redirects that a page makes with a meta tag or a Refresh header."""

import re

from gleanery.page import Page
from gleanery.page.urls import url_key, web_url

_REFRESH = re.compile(r"""\s*(\d{1,9})[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""", re.I | re.S)
_PRAGMA = re.compile(rb"""http-equiv\s*=\s*["']?refresh""")
_TOP = 16_384  # bytes
_LONGEST_WAIT = 10  # a page that waits longer is there to be read, and then times a session out


def refresh_of(page: Page, header: str | None) -> str | None:
    """The other address that the page sends its reader on to."""
    # Most pages can be passed without parsing them. One that only sends its reader on says so near its top.
    if header is None and not (b"refresh" in (top := page.body[:_TOP].lower()) and _PRAGMA.search(top)):
        return None
    meta = page.document.select_one("meta[http-equiv=refresh i][content]")
    found = _REFRESH.match(header or (meta.attr("content") if meta else None) or "")
    if found is None or int(found[1]) > _LONGEST_WAIT:
        return None
    url = web_url(found[2] or found[3] or found[4] or "", page.base_url)
    return url if url and url_key(url) != url_key(page.url or "") else None
