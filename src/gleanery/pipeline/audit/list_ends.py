"""Whether each list was read to its end, by its pager and by what it says of its own length."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from gleanery.explore.guide.guide import Guide
from gleanery.explore.list_size import StatedSize, stated_sizes
from gleanery.explore.listings import is_later_page, list_of
from gleanery.explore.pages.segments import Segments, segments_of
from gleanery.explore.urls.patterns import ParsedUrl, parse_url
from gleanery.explore.urls.scope import is_under
from gleanery.explore.urls.traps import is_dated, is_variant
from gleanery.page import Page
from gleanery.page.paging import next_control, next_page
from gleanery.pipeline.audit.emptied_lists import LIST_ERROR, NO_RESULTS, is_a_notice, item_urls
from gleanery.pipeline.audit.json_lists import unfinished_lists
from gleanery.pipeline.process.classify import guide_for
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.project.site import Site
from gleanery.project.stored_site import StoredSite
from gleanery.store import audit, queue
from gleanery.store.db.engine import Database
from gleanery.store.keys import key_of
from gleanery.store.pages import StoredPage
from gleanery.store.queue import Entry
from gleanery.store.revisits import GONE
from gleanery.store.runs import Run

_MAX_LISTS = 500
_TAIL = 0.05  # of a list
_DIGITS = re.compile(r"\d{1,9}")


@dataclass
class ListEnds:
    cut: dict[str, str] = field(default_factory=dict)
    """For the last page read of each list that goes on, why it was the last."""
    largest: tuple[str, StatedSize] | None = None
    """The largest total that a list states, and where."""
    dead_tail: float = 0
    """The small share of a list that lies behind a dead link, as it does where a count is out of date."""
    is_limited: bool = False
    """The user's options end a list early."""


def list_pages(database: Database, run: Run, guide: Guide, *, is_list: bool) -> list[Entry]:
    """Return the lists' pages that the run has read. With `is_list`, they are the targets."""
    with database.reading() as connection:
        entries = (page.entry for page in audit.read_pages(connection, run, "target" if is_list else "other"))
        return [
            entry
            for entry in entries
            if is_list or guide.list_only or entry.depth == 0 or guide.place(entry.url, entry.depth).role == "lead"
        ]


def list_ends(site: Site, run: Run, journal: CrashJournal) -> ListEnds:
    ends, guide = ListEnds(), guide_for(site)
    is_list = bool(site.recipe and site.recipe.is_list)
    entries, has_json = list_pages(site.database, run, guide, is_list=is_list), False
    for entry in islice(_last_pages(entries, guide), _MAX_LISTS):
        if not (stored := _stored(site, entry)):
            continue
        page = stored.page()
        with journal.reading(entry.url, site.add_notice) as is_safe:
            if not is_safe or not (is_list or (urls := set(item_urls(page, guide)))):
                continue
            segments = segments_of(page)
            if is_list or _lists_targets(page, segments, urls):
                _look_at_end(site, run, guide, page, list(stated_sizes(page, segments)), ends)
                has_json |= page.is_plain_json
    if has_json:
        ends.cut.update(unfinished_lists(stored.page() for entry in entries if (stored := _stored(site, entry))))
    return ends


def _lists_targets(page: Page, segments: Segments, urls: set[str]) -> bool:
    """Tell a list of targets from other pages that link to some, and have a next page or a count too.

    A course's lesson lies under the course's URL. The cards of a list of flats share a few agents, or only the
    page's menu links to one.
    """
    here = parse_url(page.url or "")
    folders = (item.segments for item in map(parse_url, urls) if 1 < len(item.segments) < len(here.segments))
    per_card = [
        len(urls.intersection(map(page.link_to, links))) / segments.cards_at[place]
        for place, links in segments.card_links.items()
    ]
    is_of_others = 0 < max(per_card, default=0) < 0.5
    outside_menus = (piece.href for piece in segments.pieces if piece.href and piece.zone != "boilerplate")
    is_of_others |= bool(per_card) and not any(per_card) and urls.isdisjoint(map(page.link_to, outside_menus))
    return not is_of_others and not any(is_under(here, folder) for folder in folders)


def _last_pages(entries: list[Entry], guide: Guide) -> Iterator[Entry]:
    lists: dict[ParsedUrl, list[Entry]] = {}
    for entry in entries:
        address = parse_url(entry.url)
        if guide.list_only or entry.depth == 0 or not (is_variant(address) or is_dated(address)):
            lists.setdefault(list_of(address), []).append(entry)
    return (max(pages, key=lambda entry: sum(map(int, _DIGITS.findall(entry.url)))) for pages in lists.values())


def _look_at_end(site: StoredSite, run: Run, guide: Guide, page: Page, sizes: list[StatedSize], ends: ListEnds) -> None:
    url = page.url or ""
    following, left = next_page(page), max((size.share_left for size in sizes), default=0)
    with site.database.reading() as connection:
        entry = queue.entries_at(connection, run, [key_of(following)]).get(key_of(following)) if following else None
    if entry and entry.reason in GONE and 0 < left <= _TAIL:
        ends.dead_tail = max(ends.dead_tail, left)
        return
    for size in sizes if guide.is_in_scope(url) else ():  # a list elsewhere counts other things too
        if (size.total or 0) > ((ends.largest and ends.largest[1].total) or 0):
            ends.largest = url, size
    says_more = next((f'it says "{size.text}"' for size in sizes if size.share_left), None)
    if not following:
        # A pager that has led to a later page works, and has come to its end.
        control = None if is_later_page(parse_url(url)) else next_control(page)
        if control and control.is_sure:
            ends.cut[url] = "its pager leads to the next page by a script or a form, which was not followed"
        elif says_more:
            ends.cut[url] = f"{says_more}, and links to no next page"
    elif entry is None or entry.run != run.number:
        return
    elif guide.place(following, entry.depth).is_ruled_out:
        ends.is_limited = True
    elif entry.state == "refused":
        ends.cut[url] = f"its next page is refused ({entry.reason})"
    elif entry.state == "failed" and entry.reason not in (*GONE, NO_RESULTS, LIST_ERROR):
        ends.cut[url] = f"its next page failed ({entry.reason})"
    elif entry.state == "done" and (reached := _stored(site, entry)) and is_a_notice(reached, guide):
        ends.cut[url] = f"its next page, {following}, shows a notice in place of items"
    elif says_more and (entry.reason in (*GONE, "list_repeats") or not _is_a_further_page(entry, url)):
        ends.cut[url] = f"{says_more}, and its next page shows no further items"


def _stored(site: StoredSite, entry: Entry) -> StoredPage | None:
    return next(iter(site.pages_at([entry.page_key or entry.key]).values()), None)


def _is_a_further_page(entry: Entry, url: str) -> bool:
    """A next page that was read is of another list, or this page would not be its list's last."""
    is_of_another_list = list_of(parse_url(entry.url)) != list_of(parse_url(url))
    return entry.state != "done" or (entry.page_key == entry.key and is_of_another_list)
