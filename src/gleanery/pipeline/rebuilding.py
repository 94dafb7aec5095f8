"""A site's records again from its stored pages, for commands other than `harvest`."""

from collections.abc import Callable

from gleanery.pipeline.crashes import CrashJournal
from gleanery.pipeline.progress import Progress
from gleanery.pipeline.recipe_copy import reconcile
from gleanery.pipeline.refreshing import refresh
from gleanery.pipeline.site import Site
from gleanery.pipeline.tasks import run_to_end


def rebuild(site: Site, progress: Callable[[Progress], None] = lambda progress: None) -> None:
    """After `mark_for_extraction`: take in the edited recipe, learn what the schema has added, and extract again."""
    reconcile(site)
    with CrashJournal(site.project.folder) as journal:
        run_to_end(refresh(site, journal, progress))
