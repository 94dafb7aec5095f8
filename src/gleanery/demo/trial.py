"""Harvest each invented site as any other, and compare its records with what the site was built from."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from gleanery.api.harvest import harvest
from gleanery.api.records import read_records
from gleanery.api.summary import SiteSummary
from gleanery.demo.site import DemoSite, served
from gleanery.errors import GleaneryError, InputError
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.settings import Settings
from gleanery.recipe.record import Record
from gleanery.schema.sources import schema_from_fields


@dataclass(frozen=True)
class Trial:
    site: DemoSite
    summary: SiteSummary
    records: list[Record]

    def verdicts(self) -> Iterator[tuple[str, str, bool]]:
        """Address, field and whether it is right, for each value that the site states or the harvest claims."""
        found = {record.url or "": record.data for record in self.records}
        for url in {**self.site.records, **found}:
            wanted, got = self.site.records.get(url, {}), found.get(url, {})
            for field in {**wanted, **got}:
                if wanted.get(field) or got.get(field):
                    yield url, field, wanted.get(field) == got.get(field)


def trials(
    builders: tuple[Callable[[str], DemoSite], ...], project: Path | None, progress: Callable[[Progress], None]
) -> Iterator[Trial]:
    """The sites share one project, which is thrown away unless it is named."""
    if project is not None and project.exists() and (not project.is_dir() or any(project.iterdir())):
        raise InputError(f"{project} is in use. The demo needs a new or empty folder.")
    with tempfile.TemporaryDirectory(prefix="gleanery-demo-") as scratch:
        for build in builders:
            with served(build) as site:
                yield _trial(site, project or Path(scratch), progress)


def _trial(site: DemoSite, project: Path, progress: Callable[[Progress], None]) -> Trial:
    schema = site.schema if site.has_builtin_schema else schema_from_fields(site.schema)
    [summary] = harvest(site.url, schema, project=project, settings=Settings(delay=0), progress=progress).sites
    if summary.error:
        raise GleaneryError(f"{site.title}: {summary.error}")
    return Trial(site, summary, list(read_records(project, site=summary.name)))
