"""Tells that a session has ended, on a site that then shows its pages to a guest, or a notice in their place."""

import re
from typing import NamedTuple

from gleanery.crawl.results import Fetched
from gleanery.crawl.scope import is_logout
from gleanery.explore.urls.patterns import parse_url
from gleanery.page import Page
from gleanery.page.decoding import is_html
from gleanery.page.json.extent import extent_of
from gleanery.page.links import links_of
from gleanery.page.urls import url_key

_ABOUT_THE_SESSION = re.compile(rb"auth|log.?in|sign.?in|session|expired", re.IGNORECASE)
_MAX_EXCUSED = 5  # folders; a site with more shows nothing by its links


class Doors(NamedTuple):
    """Whether a page offers to log in, and to log out."""

    way_in: bool
    way_out: bool


class GuestCheck:
    """The first page after the login shows what a member is offered. A page that offers otherwise is a guest's."""

    def __init__(self, login_url: str | None) -> None:
        self._login = login_url and place_of(login_url)
        self._usual: dict[bool, Doors] = {}
        self._of_members: set[tuple[str, ...]] = set()
        self._excused: set[tuple[str, ...]] = set()

    def doors_of(self, page: Page) -> Doors:
        urls = [link.url for link in links_of(page)]
        actions = (form.attr("action") or "" for form in page.document.select("form[action]"))
        return Doors(self._login in set(map(place_of, urls)), any(map(is_logout, (*urls, *actions))))

    def is_for_a_guest(self, fetched: Fetched) -> bool:
        if fetched.page.is_json:
            has_failed = extent_of(fetched.page.data, fetched.content_type).has_failed
            return has_failed and _ABOUT_THE_SESSION.search(fetched.body) is not None
        is_excused = _folder_of(fetched) in self._excused or len(self._excused) >= _MAX_EXCUSED
        if is_excused or not is_html(fetched.body, fetched.content_type):
            return False
        doors = self.doors_of(fetched.page)
        usual = self._usual.setdefault(fetched.rendered, doors)
        if doors.way_out:
            self._of_members.add(_folder_of(fetched))
        return not doors.way_out and (usual.way_out or doors.way_in > usual.way_in)

    def excuse(self, fetched: Fetched) -> bool:
        """Take pages like it for ones that look the same to all, unless one was a member's; return whether it does."""
        if fetched.page.is_json or (folder := _folder_of(fetched)) in self._of_members:
            return False
        self._excused.add(folder)
        return True


def place_of(url: str) -> str:
    """Return the address without the parameters that say where to go on to, but with `?page=login`."""
    path, _, query = url_key(url).partition("?")
    kept = [pair for pair in query.split("&") if "log" in pair.lower() or "sign" in pair.lower()]
    return "?".join([path.rstrip("/"), *kept])


def _folder_of(fetched: Fetched) -> tuple[str, ...]:
    segments = parse_url(fetched.url).segments
    return segments[:1] + ("*",) * (len(segments) > 1)
