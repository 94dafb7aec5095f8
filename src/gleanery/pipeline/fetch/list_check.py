"""Notices a list's page that answers 200 and shows no items, though it had some or a pager promised some."""

from gleanery.explore.guide.guide import Appraisal, Guide
from gleanery.explore.list_size import notice_on_list, tells_of_a_fault
from gleanery.explore.listings import is_later_page
from gleanery.explore.pages.segments import segments_of
from gleanery.explore.urls.patterns import parse_url
from gleanery.page import Page
from gleanery.page.paging import next_page
from gleanery.pipeline.audit.emptied_lists import LIST_ERROR, NO_RESULTS, item_urls
from gleanery.pipeline.fetch.page_source import FetchedPage
from gleanery.recipe.extractor import Extractor
from gleanery.repair.compare import PageText
from gleanery.store.queue import Entry

_MAX_BESIDE_A_NOTICE = 10  # links to targets, in menus and recommendations


class ListCheck:
    def __init__(self, guide: Guide, extractor: Extractor) -> None:
        self._guide, self._extractor, self._holds_records = guide, extractor, extractor.recipe.is_list

    def failure_of(self, entry: Entry, arrival: FetchedPage, appraisal: Appraisal) -> tuple[str, str] | None:
        """Return the reason and the detail, if it is such a page."""
        facts, page, guide = arrival.facts, arrival.reading.page, self._guide
        is_record = not self._holds_records and (appraisal.is_target or facts.kind == "target")
        if is_record or facts.key != entry.key or appraisal.empty not in (None, "not_found", "blank"):
            return None
        role = "target" if self._holds_records else "lead"
        has_its_url = guide.list_only or entry.depth == 0 or guide.place(facts.url, 1).role == role
        address = parse_url(facts.url)
        is_promised = has_its_url and is_later_page(address)
        is_plainly_a_list = has_its_url and bool(address.parameters or address.segments[1:])
        former = arrival.former if (facts.kind == "target" if self._holds_records else has_its_url) else None
        items = [] if self._holds_records else [link.url for link in appraisal.links if link.role == "target"]
        if not (is_plainly_a_list or is_promised or former) or len(items) > _MAX_BESIDE_A_NOTICE:
            return None
        if self._holds_records and arrival.reading.records:
            return None
        notice = notice_on_list(page, items)
        if former and self._has_lost_items(before := former.page(), page, items):
            has_its_frame = notice == "nothing" and page.title == before.title
            if notice == "no_results" or has_its_frame or appraisal.empty == "not_found":
                return NO_RESULTS, "it had items, and has none now"
            is_bare = (is_promised or guide.list_only) and not items and not _has_blocks(page)
            if notice or is_bare or entry.is_unlisted or (tells_of_a_fault(page) and not tells_of_a_fault(before)):
                return LIST_ERROR, "it had items, and shows a message in their place"
        elif notice == "message" and (is_promised or (is_plainly_a_list and tells_of_a_fault(page))):
            is_past_the_end = appraisal.empty == "not_found" or next_page(page)
            return None if is_past_the_end else (LIST_ERROR, "it shows a message in place of items")
        return None

    def _has_lost_items(self, former: Page, page: Page, items: list[str]) -> bool:
        """Records that are still on the page are not lost, though the rules miss them after a redesign."""
        if not self._holds_records:
            return bool(set(item_urls(former, self._guide)).difference(items))
        shown, records = PageText(page), self._extractor.records(former)
        texts = [
            max((text for text in each.text.values() if isinstance(text, str)), key=len, default="") for each in records
        ]
        return bool(records) and not any(map(shown.count, texts))


def _has_blocks(page: Page) -> bool:
    """Like blocks may be items in a new layout."""
    return any(piece.zone == "card" or (piece.repeated and piece.zone == "own") for piece in segments_of(page).pieces)
