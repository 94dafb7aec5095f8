"""URLs that answered with a page which is not their own, such as a sign-in form or a maintenance notice."""

from collections import Counter, defaultdict

from gleanery.explore.listings import is_later_page, list_of
from gleanery.explore.urls.patterns import parse_url
from gleanery.pipeline.audit.emptied_lists import is_a_notice
from gleanery.pipeline.audit.expected import Expected, shape_of
from gleanery.project.site import Site
from gleanery.project.stored_site import StoredSite
from gleanery.store import audit, queue
from gleanery.store.pages import PageFacts, facts_at, pages_at
from gleanery.store.queue import DEMANDED, Entry
from gleanery.store.runs import Run

REDIRECTED, SHARED_PAGE = "redirected", "shared_page"

_SHARED = 3  # a page that answers for so many records is none of theirs


def destination_of(entry: Entry) -> str:
    """Return the URL that a failed entry redirects to."""
    return (entry.detail or "").rpartition(" ")[2]


def fail_shared_pages(site: Site, run: Run) -> None:
    """Mark as failed the URLs that should hold or list records, and gave such a page."""
    if not site.schema or not site.recipe:
        return
    expected = Expected(site, run)
    failed = [*_redirects(site, run, expected), *_repeated_pages(site, run, expected)]
    with site.database.transaction() as connection:
        queue.save_entries(connection, failed)


def _redirects(site: StoredSite, run: Run, expected: Expected) -> list[Entry]:
    """A record has moved only if the page that it redirects to holds a record, and is not shared."""
    with site.database.reading() as connection:
        entries = audit.redirected(connection, run)
        facts = facts_at(connection, site.id, {key for e in entries for key in (e.key, e.page_key or e.key)})

    def held_a_record(entry: Entry) -> bool:
        return (own := facts.get(entry.key)) is not None and own.kind == "target" and own.same_as is None

    sharing = Counter(entry.page_key for entry in entries if held_a_record(entry) or entry.priority == DEMANDED)
    is_list, failed = expected.is_list, []
    for entry in entries:
        if not (reached := facts.get(entry.page_key or entry.key)):
            continue
        if parse_url(reached.url) == parse_url(entry.url):
            continue  # a closing slash was added, so the page is its own
        is_shared = sharing[reached.key] >= _SHARED
        if held_a_record(entry) or expected.is_target(entry.url):
            holds_records = reached.kind == "target" and (is_list or reached.fingerprint is not None)
            is_wrong = not holds_records or (is_shared and not is_list and held_a_record(entry))
        elif entry.priority == DEMANDED:
            is_wrong = is_shared
        else:
            is_wrong = expected.is_lead(entry.url) and _leaves_its_list(
                site, entry, reached, expected, entry.key in facts
            )
        if is_wrong:
            entry.fail(REDIRECTED, f"it redirects to {reached.url}")
            entry.page_key = entry.key
            failed.append(entry)
    return failed


def _leaves_its_list(site: StoredSite, entry: Entry, reached: PageFacts, expected: Expected, was_read: bool) -> bool:
    """A list may have moved as a whole, but then a later page leads to a later page, and none to a notice."""
    asked, landed = parse_url(entry.url), parse_url(reached.url)
    if list_of(asked) == list_of(landed) or (expected.is_lead(reached.url) and not is_later_page(asked)):
        return False
    if is_later_page(asked):
        return not is_later_page(landed)
    with site.database.reading() as connection:
        stored = pages_at(connection, site.id, [reached.key]).values()
    # A pattern such as `/*` matches the account's page too, which leads to the sign-in form on a healthy site.
    is_a_list = was_read or bool(asked.parameters or asked.segments[1:])
    return is_a_list and any(is_a_notice(each, expected.guide) for each in stored)


def _repeated_pages(site: StoredSite, run: Run, expected: Expected) -> list[Entry]:
    """Several URLs of the targets' shape show one and the same page, in words that no notice is known by."""
    alike = defaultdict(list)
    with site.database.reading() as connection:
        for entry, content_hash, title in audit.read_pages(connection, run, "other") if expected.shapes else ():
            if (shape := shape_of(entry.url)) in expected.shapes and not expected.is_lead(entry.url):
                # Within a folder a title of its own is enough, since the page may differ by a token.
                is_telling = shape[0] and (shape, title) not in expected.titles
                alike[shape, title if is_telling else content_hash].append(entry)
    failed = [entry for entries in alike.values() if len(entries) >= _SHARED for entry in entries]
    for entry in failed:
        entry.fail(SHARED_PAGE, "it shows the same page as other URLs, and no record")
    return failed
