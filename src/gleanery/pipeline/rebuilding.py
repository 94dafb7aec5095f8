"""A site's records again from its stored pages, for commands other than `harvest`."""

from collections.abc import Callable

from gleanery.pipeline.crashes import CrashJournal
from gleanery.pipeline.progress import Progress
from gleanery.pipeline.recipe_copy import reconcile
from gleanery.pipeline.refreshing import refresh
from gleanery.pipeline.site import Site
from gleanery.pipeline.tasks import run_to_end
from gleanery.store.follows import mark_unfollowed
from gleanery.store.pages import mark_unextracted


def rebuild(site: Site, progress: Callable[[Progress], None] = lambda progress: None) -> None:
    """Take in the edited recipe, learn what the schema has added, and extract every page. It makes no request."""
    reconcile(site)
    with site.database.transaction() as connection:
        mark_unextracted(connection, site.id)
        mark_unfollowed(connection, site.id)
    with CrashJournal(site.project.folder) as journal:
        run_to_end(refresh(site, journal, progress))
