"""Put a run's gaps into words: what is missing, why, and what to do about it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from gleanery.crawl import Reason
from gleanery.explore.options import CrawlOptions
from gleanery.explore.state import read_survey_state
from gleanery.explore.survey.doubts import doubts_about_rules
from gleanery.pipeline.audit.list_ends import ListEnds
from gleanery.pipeline.audit.unread import Unread, unread_urls
from gleanery.project.site import Site
from gleanery.project.state import Gap, SiteState
from gleanery.project.status import tables_of
from gleanery.project.verdict import pages_such_as
from gleanery.recipe import Recipe
from gleanery.store import audit
from gleanery.store.pages import count_pages
from gleanery.store.queue import Entry
from gleanery.store.revisits import GONE
from gleanery.store.runs import Run, counts_of

CUT_BY_LIMIT, UNREAD_SITEMAPS, UNSETTLED_LISTS = "cut_by_limit", "unread_sitemaps", "unsettled_lists"
DOUBTFUL_LOGIN = "doubtful_login"
"""Names of a run's counters."""

_SLIGHT = 0.02  # a site's own count is often a little out of date
_MANY_LINKS = 5
_RETRY = "When the site is in order again, harvest with --retry-failed."
_LOG_IN = "Renew the login or the cookies, and harvest with --retry-failed."
_STEPS = {
    **dict.fromkeys(("login", "unauthorized", "consent"), _LOG_IN),
    **dict.fromkeys(("redirected", "shared_page", "off_site"), f"Open it to see whether it wants a login. {_RETRY}"),
    **dict.fromkeys(("robots", "nofollow"), "Ask the site's owner, or leave them out with --exclude."),
    **dict.fromkeys(("rate_limit", "rate_limited", "forbidden"), "Harvest later, more slowly, with --retry-failed."),
    **dict.fromkeys(("too_large", "too_deep", "too_many_links"), "Raise that limit, or leave them out with --exclude."),
    **dict.fromkeys(("no_results", *GONE), "Harvest again, to see whether the list has shrunk."),
}


class Account(NamedTuple):
    gaps: list[Gap]
    unread: Unread
    has_read_lists: bool
    """Every list was read to its end."""
    is_short: bool
    """The site says that it has more records than were found."""
    ends: ListEnds


def account_for(site: Site, run: Run, ends: ListEnds | None) -> Account:
    """There are no `ends` until the queue is drained, and then only what has failed so far can be told."""
    unread, is_drained, ends = unread_urls(site, run), ends is not None, ends or ListEnds()
    is_list = bool(site.recipe and site.recipe.is_list)
    with site.database.reading() as connection:
        counts, (targets, in_sitemaps) = counts_of(connection, run), audit.count_read_targets(connection, run)
        tables, held = tables_of(connection, site), is_list and audit.held_urls(connection, run)
        found = tables.count(connection, site.name) if tables and is_list else targets + unread.named
        has_records = bool(tables and site.schema and count_pages(connection, site.id).get("target"))
        is_shut_out = is_drained and has_records and not audit.has_reached_a_target(connection, run)
    is_shut_out = is_shut_out and not unread.has_empty_lists
    gaps = [*_failures(unread.lists, "list page"), *_failures(unread.records, "page")]
    gaps += _unfollowed_start(site, run) if is_drained else ()
    if is_shut_out and not gaps:
        gaps.append(Gap(text=f"{site.url} no longer leads to any page with records. Open it to see why."))
    # Where a sitemap names the records' pages, the lists are not needed to find them.
    cut = {} if unread.lists or (not is_list and 2 * in_sitemaps > targets) else ends.cut
    if cut:
        url, why = min(cut.items())
        lists = "A list was" if len(cut) == 1 else f"{len(cut):,} lists were"
        step = "Start from narrower lists, or try --render always."
        gaps.append(Gap(text=f"{lists} not read to the end. The last page read is {url}: {why}. {step}"))
    shortfall = None if unread.lists or cut or held else _shortfall(site.crawl_options, site.recipe, ends, found)
    gaps += [*filter(None, [shortfall]), *_from_counters(counts), *_learning_doubts(site.recipe, site.state, run)]
    is_cut = (
        unread.lists
        or ends.cut
        or ends.is_limited
        or held
        or is_shut_out
        or counts.keys() & {CUT_BY_LIMIT, UNREAD_SITEMAPS}
    )
    has_read_lists = is_drained and not is_cut and not (shortfall and shortfall.is_certain)
    return Account(gaps, unread, has_read_lists, shortfall is not None, ends)


def _failures(entries: list[Entry], noun: str) -> Iterator[Gap]:
    by_reason = defaultdict(list)
    for entry in entries:
        by_reason[entry.reason or ""].append(entry)
    for reason, failed in sorted(by_reason.items()):
        which, why = pages_such_as(len(failed), failed[0].url, noun), failed[0].detail or reason
        yield Gap(text=f"Could not read {which}: {why.rstrip('.')} ({reason}). {_STEPS.get(reason, _RETRY)}")


def _unfollowed_start(site: Site, run: Run) -> Iterator[Gap]:
    """No URL pattern can tell what was missed if nothing but the start page was ever read."""
    with site.database.reading() as connection:
        if site.crawl_options.list_only or sum(count_pages(connection, site.id).values()) > 1:
            return
        links = sum(entry.reason == Reason.NOFOLLOW for entry, _ in audit.unread(connection, run))
    if links >= _MANY_LINKS:
        step = "If more records lie behind them, ask the site's owner."
        yield Gap(text=f"Only {site.url} was read: its {links:,} links are marked nofollow. {step}", is_certain=False)


def _shortfall(options: CrawlOptions, recipe: Recipe | None, ends: ListEnds, found: int) -> Gap | None:
    if not ends.largest or ends.is_limited or options.include or options.exclude or options.depth is not None:
        return None
    url, size = ends.largest
    if not size.total or found >= round(size.total * (1 - ends.dead_tail)) or (recipe and recipe.pages.skip):
        return None
    step = "If the list shows only its first results, start from narrower lists; otherwise try --render always."
    text = f'{url} says "{size.text}", but only {found:,} were found. {step}'
    return Gap(text=text, is_certain=size.total - found > _SLIGHT * size.total)


def _learning_doubts(recipe: Recipe | None, state: SiteState, run: Run) -> list[Gap]:
    """Only the first run has these: a user who harvests again has seen the records, and let them stand."""
    if run.number > 1 or not recipe:
        return []
    doubts = (*read_survey_state(state.guide).doubts, *doubts_about_rules(recipe))
    return [Gap(text=text, is_certain=False) for text in doubts]


def _from_counters(counts: dict[str, int]) -> Iterator[Gap]:
    if CUT_BY_LIMIT in counts:
        yield Gap(text="A page had more to load. To get it, raise limits.load_more or limits.render_seconds.")
    if UNREAD_SITEMAPS in counts:
        text = "A sitemap could not be read, so pages that only it names may be missing. Harvest again later."
        yield Gap(text=text, is_certain=False)
    if DOUBTFUL_LOGIN in counts:
        text = "After the login the site still offered one, so these may be a guest's records. Check --login-field."
        yield Gap(text=text, is_certain=False)
    if UNSETTLED_LISTS in counts:
        text = "The lists changed at each reading, so no record counts as gone. Start from a list in a fixed order."
        yield Gap(text=text, is_certain=False)
