"""Bring a site's recipe and records up to date with its schema and its stored pages, with no request."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial

from gleanery.pipeline.process.classify import classify_stored
from gleanery.pipeline.process.extract import extract_stored
from gleanery.pipeline.process.follow import extract_followed, learn_followed
from gleanery.pipeline.process.identities import keeping_identities
from gleanery.pipeline.process.inputs import needs_learning
from gleanery.pipeline.process.learn import learn_again
from gleanery.pipeline.revisit.check_links import check_links
from gleanery.pipeline.revisit.check_targets import TargetCheck
from gleanery.pipeline.runtime.async_tasks import in_turn
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.pipeline.runtime.progress import Progress, Stage
from gleanery.project.site import Site
from gleanery.project.stored_site import StoredSite
from gleanery.recipe import Record
from gleanery.store.records import prepare_tables


async def refresh(
    site: Site,
    journal: CrashJournal,
    report: Callable[[Progress], None],
    *,
    keeps: Callable[[Record], bool] = lambda record: True,
) -> None:
    """Does nothing for a site that has not been surveyed for its schema.

    `keeps` tells whether a record that has left its list page stays in the tables, as it may be on another.
    """
    schema = site.schema
    if not schema or not site.recipe or not site.state.sample or site.recipe.schema.name != schema.name:
        return
    with site.database.transaction() as connection:
        prepare_tables(connection, schema)
    if needs_learning(site, schema):
        report(Progress(site.name, "learning"))
        await in_turn(partial(learn_again, site, schema))
    recipe = site.recipe
    await work_through(classify_stored(site, recipe, journal), site, report)
    check = TargetCheck(site, journal, keeps)
    while checked := await in_turn(check.next_pages):
        report(Progress(site.name, "extracting", checked))
    recipe = site.recipe
    with keeping_identities(site, site.state, recipe):
        await work_through(extract_stored(site, recipe, journal), site, report)
    for path in recipe.site_schema.followed():
        await in_turn(partial(learn_followed, site, recipe, path))
        held = await in_turn(partial(check_links, site, path, journal))
        recipe = site.recipe
        await work_through(extract_followed(site, recipe, path, journal, held), site, report)


async def work_through(
    batches: Iterator[int], site: StoredSite, report: Callable[[Progress], None], stage: Stage = "extracting"
) -> None:
    done = 0
    for size in batches:
        done += size
        report(Progress(site.name, stage, done))
        await asyncio.sleep(0)  # a turn for the other sites, and for Ctrl-C
