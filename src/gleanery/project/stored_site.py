"""A site's rows in the database: all that a function needs if it reads no setting, schema, recipe or run state."""

from collections.abc import Collection, Iterator

from gleanery.page import Page
from gleanery.store.db.engine import Database
from gleanery.store.pages import Kind, StoredPage, pages_after, pages_at
from gleanery.store.sites import SiteRow

_PAGE_BATCH_SIZE = 100


class StoredSite:
    def __init__(self, database: Database, row: SiteRow) -> None:
        self.database, self.id, self.name = database, row.id, row.name
        self.schema_name = row.schema_name
        """That of the recipe's schema, known without the cost of reading the recipe."""

    def pages_at(self, keys: Collection[int]) -> dict[int, StoredPage]:
        with self.database.reading() as connection:
            return pages_at(connection, self.id, keys)

    def stored_pages(self, kind: Kind | None = None, *, not_with: str | None = None) -> Iterator[StoredPage]:
        """Yield pages as they are needed, in an order that is as good as random and the same each time.

        `not_with` leaves out those that were extracted with the rules of that digest, or wait for the drift check.
        """
        after = None
        while True:
            with self.database.reading() as connection:
                stored = pages_after(connection, self.id, after, _PAGE_BATCH_SIZE, kind, not_with=not_with)
            if not stored:
                return
            yield from stored
            after = stored[-1].facts.key

    def target_pages(self) -> Iterator[Page]:
        return (stored.page() for stored in self.stored_pages("target"))
