"""Which of a run's failed and refused URLs cost records. A dead link costs none, nor does a page that holds none."""

from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from gleanery.crawl import Reason
from gleanery.explore.listings import is_later_page
from gleanery.explore.urls.patterns import parse_url
from gleanery.explore.urls.traps import is_variant, meaning_of
from gleanery.pipeline.audit.emptied_lists import EmptiedLists
from gleanery.pipeline.audit.expected import Expected
from gleanery.pipeline.audit.shared_pages import REDIRECTED, destination_of
from gleanery.project.site import Site
from gleanery.store import audit
from gleanery.store.pages import Kind, count_pages
from gleanery.store.queue import DEMANDED, Entry
from gleanery.store.revisits import GONE
from gleanery.store.runs import Run

_Cost = Literal["none", "sure", "if_common", "if_many"]
"""Whether a URL that gave no page costs records: surely, or if several or many others have failed in the same way."""

_READ = ("target", "other")
_BY_DESIGN = (Reason.UNAUTHORIZED, Reason.FORBIDDEN, Reason.CLIENT_ERROR, "login", "consent", "blank")
"""A healthy site answers so for some pages that are no part of its catalogue."""
_RULES = (Reason.ROBOTS, Reason.NOFOLLOW)
_LEADING_AWAY = (Reason.OFF_SITE, Reason.PRIVATE_ADDRESS)
_PASSING = frozenset({"rate_limit", *(reason for reason in Reason if reason.is_transient)}).difference(_BY_DESIGN)
_SEVERAL = 3
_FOR_MEMBERS = 0.1  # up to this share of the pages without records, a site keeps some for those who are logged in
_DEAD_LINKS = 0.1  # up to this share of the targets, links that redirect to a list or off the site are dead ones


class Unread(NamedTuple):
    records: list[Entry]
    """Pages of one record, and followed pages."""
    lists: list[Entry]
    ended: list[Entry]
    """Stored lists of records that are no more, if the other lists were read to their ends."""
    has_empty_lists: bool
    """Some list that had items is believed to have none now."""
    named: int
    """How many targets' URLs gave no page, for whatever reason."""


def unread_urls(site: Site, run: Run) -> Unread:
    with site.database.reading() as connection:
        entries, (targets, _) = audit.unread(connection, run), audit.count_read_targets(connection, run)
        several = max(_SEVERAL, _FOR_MEMBERS * count_pages(connection, site.id).get("other", 0))
    if not entries or not site.schema or not site.recipe:
        return Unread([entry for entry, _ in entries if entry.reason in _PASSING], [], [], False, 0)
    expected = Expected(site, run)
    emptied, costs = EmptiedLists(site, run, expected.guide), defaultdict(list)
    own_pages = {entry.key for entry, stored in entries if _is_for_one_record(entry, stored, expected)}
    for entry, stored in entries:
        is_list = entry.key not in own_pages
        if _may_matter(entry, stored, expected):
            has_ended = is_list and stored in _READ and emptied.has_ended(entry)
            costs["ended" if has_ended else _cost_of(entry, stored, expected, is_list=is_list)].append((entry, stored))
    reasons = Counter(entry.reason for entry, _ in costs["if_common"])
    lost = [*costs["sure"], *(each for each in costs["if_common"] if reasons[each[0].reason] >= several)]
    lost += costs["if_many"] if len(costs["if_many"]) > max(_SEVERAL, _DEAD_LINKS * targets) else []
    return Unread(
        records=[entry for entry, _ in lost if entry.key in own_pages],
        lists=[entry for entry, _ in lost if entry.key not in own_pages],
        ended=[entry for entry, stored in costs["ended"] if stored == "target"],
        has_empty_lists=bool(costs["ended"]),
        named=len(own_pages),
    )


def _is_for_one_record(entry: Entry, stored: Kind | None, expected: Expected) -> bool:
    if expected.is_list:
        return entry.priority == DEMANDED and stored != "target"
    return entry.priority == DEMANDED or stored == "target" or expected.is_target(entry.url)


def _may_matter(entry: Entry, stored: Kind | None, expected: Expected) -> bool:
    """Whether it held records, or its URL says that it holds or lists some, and is no further view of a list."""
    guide, url = expected.guide, entry.url
    if guide.place(url, entry.depth).dropped:
        return False
    if stored == "target" or entry.priority == DEMANDED or (guide.list_only and entry.state == "failed"):
        return True
    if is_variant(parse_url(url)) and entry.depth > 0:
        return not expected.is_list and expected.is_surely_target(url)
    return expected.is_target(url) or expected.is_lead(url)


def _cost_of(entry: Entry, stored: Kind | None, expected: Expected, *, is_list: bool) -> _Cost:
    url, reason, was_read = entry.url, entry.reason, stored == "target" or (is_list and stored == "other")
    if reason in GONE:
        return "sure" if is_list and was_read else "none"
    if was_read:
        return "sure" if stored == "target" or entry.state == "failed" else "none"
    if is_list and reason == "blank":
        return "none"  # a list may be empty
    if reason in _LEADING_AWAY:
        return "if_many" if expected.is_target(url) else "none"
    if reason == REDIRECTED and not is_list and expected.is_lead(destination_of(entry)):
        return "if_many"
    if entry.state == "refused":
        return "sure" if reason in _RULES and expected.is_surely_target(url) else "none"
    if reason in _BY_DESIGN and not (expected.guide.list_only or entry.priority == DEMANDED):
        address = parse_url(url)
        if any(meaning_of(segment) == "action" for segment in address.segments):
            return "none"  # the sign-in page itself
        is_sure = expected.is_surely_target(url) or is_later_page(address) or len(address.segments) > 1
        return "sure" if is_sure else "if_common"
    return "none" if reason == "moved" else "sure"
