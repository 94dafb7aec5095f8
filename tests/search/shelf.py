"""Pages and records put straight into a database, with no crawl."""

from datetime import UTC, datetime

from gleanery.page.links import Link
from gleanery.recipe import Record
from gleanery.search.searcher import find
from gleanery.search.storage.documents import Document, save_documents
from gleanery.search.storage.graph import update_graph
from gleanery.search.storage.segments import tidy
from gleanery.store.keys import key_of
from gleanery.store.records import PageRecords, prepare_tables
from gleanery.store.sites import add_site, all_sites


def page(text="", title="", language="en", links=None):
    return {"text": text, "title": title, "language": language, "links": links or {}}


class Shelf:
    """A page is known by its path, and given as its text or by `page`."""

    def __init__(self, database):
        self.database = database

    def put(self, pages, host="shop.test"):
        documents = []
        for name, given in pages.items():
            url, its = f"https://{host}/{name}", page(given) if isinstance(given, str) else given
            links = [Link(f"https://{host}/{target}", text) for target, text in its["links"].items()]
            documents.append(Document(key_of(url), url, "", its["language"], its["title"], its["text"], links))
        with self.database.transaction() as connection:
            site = all_sites(connection).get(host) or add_site(connection, host, f"https://{host}/")
            save_documents(connection, site.id, documents)
            update_graph(connection, site.id)
            tidy(connection)

    def put_records(self, schema, by_page):
        said = []
        for name, records in by_page.items():
            url = f"https://shop.test/{name}"
            said.append(PageRecords("shop.test", url, [Record(url, data, {}) for data in records], datetime.now(UTC)))
        with self.database.transaction() as connection:
            prepare_tables(connection, schema).write(connection, said)

    def search(self, query, limit=100, offset=0):
        with self.database.snapshot() as connection:
            return find(connection, query, limit, offset)

    def ranked(self, query, **paging):
        return [hit.url.split("/", 3)[3] for hit in self.search(query, **paging)]

    def found(self, query):
        return " ".join(sorted(self.ranked(query)))
