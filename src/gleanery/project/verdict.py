"""One verdict for a site's latest run. The summary, the exit code, `status`, webhooks and the web app all show it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from sqlalchemy import Connection

from gleanery.project.site import Site
from gleanery.project.state import Gap, SiteState
from gleanery.recipe import Recipe
from gleanery.repair.relearn import NO_RECORD
from gleanery.store import audit
from gleanery.store.quarantine import held_back
from gleanery.store.records import RecordTables
from gleanery.store.records.shared_keys import describe_shared_keys
from gleanery.store.runs import Run

Verdict = Literal["complete", "in_doubt", "incomplete", "unfinished"]
"""`incomplete`: the run failed, or records are known to be missing or unread. `in_doubt`: some may be, or be wrong."""


class Findings(NamedTuple):
    verdict: Verdict
    missing: list[str]
    attention: list[str]


def findings_of(connection: Connection, site: Site, run: Run, tables: RecordTables | None, records: int) -> Findings:
    """Work out the run's verdict.

    What the crawl missed is known from the run's audit. What the recipe misses is looked up, as edits change it.
    """
    audited = site.state.gaps if site.state.audited_run == run.number else []
    gaps = [*audited, *_recordless_pages(connection, site.recipe, run)]
    missing = [gap.text for gap in gaps if gap.is_certain]
    attention = [*_held_values(connection, site.id, site.state), *(gap.text for gap in gaps if not gap.is_certain)]
    if tables and (merged := describe_shared_keys(connection, tables, site.name)):
        attention.append(merged)
    if tables and run.finished_at and not (records or missing or run.error):
        missing = ["No page gives a record. Show the values of one with --examples, or name one with --like."]
    if missing or run.error:
        return Findings("incomplete", missing, attention)
    return Findings("unfinished" if not run.finished_at else "in_doubt" if attention else "complete", [], attention)


def pages_such_as(count: int, url: str, noun: str = "page") -> str:
    return url if count == 1 else f"{count:,} {noun}s, such as {url}"


def _recordless_pages(connection: Connection, recipe: Recipe | None, run: Run) -> Iterator[Gap]:
    """Yield the targets that were fetched, but whose present records are not in the tables."""
    held, without = audit.held_urls(connection, run, NO_RECORD), audit.targets_without_records(connection, run)
    if without and recipe:
        if recipe.is_list:
            held = audit.held_urls(connection, run)
        elif urls := sorted(set(without).difference(held)):
            text = (
                f"The recipe reads no record from {pages_such_as(len(urls), urls[0])}. If it shows one, give its "
                "values with --examples; otherwise leave it out with --exclude."
            )
            # A required field may be meant to pass over some pages.
            yield Gap(text=text, is_certain=not any(field.required for field in recipe.schema.fields.values()))
    if held:
        yield Gap(
            text=f"The recipe no longer reads {pages_such_as(len(held), held[0])}, so the records are as they were. "
            "If it shows an error, harvest again later; if it has a new layout, mend the recipe."
        )


def _held_values(connection: Connection, site_id: int, state: SiteState) -> Iterator[str]:
    for held in held_back(connection, site_id):
        yield f"Held back {', '.join(held.fields)} on {pages_such_as(held.pages, held.url)}: {held.reason}."
    yield from state.held_links.values()
    if state.vanished_in:
        yield "Most of the records' pages have vanished at once. They count as gone if the next run finds the same."
