"""A site's stored pages by address and title, to choose from."""

from typing import NamedTuple

from sqlalchemy import Connection, func, select

from gleanery.store.pages import Kind
from gleanery.store.tables import contents, pages


class ListedPage(NamedTuple):
    url: str
    title: str


def listed_pages(
    connection: Connection, site_id: int, kind: Kind | None, limit: int, words: str = ""
) -> list[ListedPage]:
    """Those with all the words in their address or title, in an order that is as good as random. No empty ones."""
    text = func.lower(pages.c.url + " " + contents.c.title)
    query = (
        select(pages.c.url, contents.c.title)
        .join(contents, (contents.c.site_id == pages.c.site_id) & (contents.c.key == pages.c.key))
        .where(pages.c.site_id == site_id, pages.c.kind == kind if kind else pages.c.kind != "empty")
        # SQLite folds the case of ASCII alone, so a word is also sought as it was typed.
        .where(
            *(
                text.contains(word.lower(), autoescape=True) | contents.c.title.contains(word, autoescape=True)
                for word in words.replace("\0", " ").split()
            )
        )
    )
    return [ListedPage(*row) for row in connection.execute(query.order_by(pages.c.key).limit(limit))]
