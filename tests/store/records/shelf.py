"""A schema's tables in a test's database, with short ways to write pages and read the result."""

from datetime import UTC, datetime, timedelta

from gleanery.files.yaml import parse_yaml
from gleanery.page.urls import host_of
from gleanery.recipe import Record
from gleanery.schema.file import schema_from_entry
from gleanery.store.records import PageRecords, prepare_tables

S = "https://a.test"
MOVIE = """
name: movie
fields:
  title: text
  cast:
    many: true
    key: [url]
    table: actor
    fields:
      name: text
      url: {type: url, follow: true}
      born: date
      role: {type: text, on_link: true}
"""


def day(number):
    return datetime(2030, 1, 1, tzinfo=UTC) + timedelta(days=number)


def schema_of(text):
    return schema_from_entry(parse_yaml(text, "test.yaml"))


def page(url, *records, on=0, text=None, **options):
    url = S + url if url.startswith("/") else url
    return PageRecords(host_of(url), url, [Record(url, data, text or {}) for data in records], day(on), **options)


def actor(slug, role=None, **more):
    return {"name": slug.title(), "url": f"{S}/{slug}", "role": role, **more}


class Shelf:
    def __init__(self, database, schema):
        self.database = database
        self.change(schema)

    def change(self, schema, **options):
        with self.database.transaction() as connection:
            self.tables = prepare_tables(
                connection, schema_of(schema) if isinstance(schema, str) else schema, **options
            )

    def write(self, *pages):
        return self.do("write", pages)

    def do(self, method, *args, **options):
        with self.database.transaction() as connection:
            return getattr(self.tables, method)(connection, *args, **options)

    def records(self, **options):
        with self.database.reading() as connection:
            return list(self.tables.records(connection, **options))

    def data(self):
        return [record.data for record in self.records()]

    def sql(self, statement):
        with self.database.transaction() as connection:
            result = connection.exec_driver_sql(statement)
            return [tuple(row) for row in result] if result.returns_rows else None

    def dump(self):
        with self.database.reading() as connection:
            return {
                name: connection.execute(table.sql.select().order_by("_id")).all()
                for name, table in self.tables.tables.items()
            }
