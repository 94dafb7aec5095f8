"""Nested rows a second into SQLite and PostgreSQL: films, their actors, the links between them, and reviews.

    python -m benchmarks.speed.store [--films 5000] [--db URL] [--check]

Only the rows of the schema's tables count, not the ledger's. Each batch of pages is a committed transaction. With no
--db, a throwaway PostgreSQL is started with its default settings. The last figure is the ratio to bare inserts of as
many rows, in the same run, which says how far the machine's own speed explains the rest.
"""

import argparse
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from itertools import islice
from pathlib import Path

from sqlalchemy import Column, Integer, MetaData, Table, Text, func, select

from gleanery.recipe import Record
from gleanery.schema import schema_from_data
from gleanery.store.db.engine import open_database
from gleanery.store.records import PageRecords, prepare_tables
from tests.support.databases import new_postgres_database, running_postgres

GOALS = {"SQLite": 10_000, "PostgreSQL": 5_000}
PAGE_BATCH_SIZE = 200
CAST = {"name": "text", "url": "url", "role": {"on_link": True}}
SCHEMA = schema_from_data(
    {
        "name": "movie",
        "fields": {
            "title": "text",
            "year": "year",
            "budget": "money",
            "genre": {"many": True},
            "cast": {"many": True, "key": "url", "table": "actor", "fields": CAST},
            "reviews": {"many": True, "fields": {"stars": "integer", "verdict": "text"}},
        },
    }
)


def films(count: int) -> Iterator[PageRecords]:
    """A few actors are in many films, and most are in one or two."""
    chance, now = random.Random(0), datetime.now(UTC)
    for number in range(count):
        actors = {int(5 * count * chance.random() ** 2) for _ in range(12)}
        data = {
            "title": f"The film numbered {number}",
            "year": 1950 + number % 70,
            "budget": {"amount": Decimal(number * 1000) / 8, "currency": "EUR"},
            "genre": ["Drama", "コメディ"],
            "cast": [
                {"name": f"Actor {n}", "url": f"https://films.test/name/{n}", "role": f"Role {n}"} for n in actors
            ],
            "reviews": [{"stars": stars, "verdict": f"Worth {stars} stars, and no more."} for stars in (2, 3, 5)],
        }
        text = data | {"year": str(data["year"]), "budget": f"{number * 125:,} €"}
        text["reviews"] = [review | {"stars": "★" * review["stars"]} for review in data["reviews"]]
        url = f"https://films.test/title/{number}"
        yield PageRecords("films.test", url, [Record(url, data, text)], now)


def measure(name: str, location: str | Path, count: int) -> float:
    with open_database(location) as database:
        with database.transaction() as connection:
            tables = prepare_tables(connection, SCHEMA)

        def write() -> float:
            pages, seconds = films(count), 0.0
            while batch := list(islice(pages, PAGE_BATCH_SIZE)):
                started = time.perf_counter()
                with database.transaction() as connection:
                    tables.write(connection, batch)
                seconds += time.perf_counter() - started
            return seconds

        first, again = write(), write()
        with database.transaction() as connection:
            rows = sum(connection.scalar(select(func.count()).select_from(t.sql)) for t in tables.tables.values())
            started = time.perf_counter()
            assert sum(1 for _ in tables.records(connection)) == count
            reading = time.perf_counter() - started
            plain = Table("plain", MetaData(), Column("id", Integer, primary_key=True), Column("name", Text))
            plain.create(connection)
            started = time.perf_counter()
            connection.execute(plain.insert(), [{"id": number, "name": f"Actor {number}"} for number in range(rows)])
            bare = time.perf_counter() - started
    print(
        f"{name}: {rows:,} rows; a second: {rows / first:,.0f} new, {rows / again:,.0f} written again, "
        f"{rows / reading:,.0f} read; {first / bare:.1f} times as long as bare inserts"
    )
    return rows / first


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--films", type=int, default=5000)
    parser.add_argument("--db", help="an empty PostgreSQL database")
    parser.add_argument("--check", action="store_true", help=f"fail under {GOALS} new rows a second")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rates = {"SQLite": measure("SQLite", Path(folder, "films.db"), options.films)}
    if options.db:
        rates["PostgreSQL"] = measure("PostgreSQL", options.db, options.films)
    else:
        with running_postgres(settings=["unix_socket_directories="]) as server:
            rates["PostgreSQL"] = measure("PostgreSQL", new_postgres_database(server), options.films)
    sys.exit(options.check and any(rates[name] < goal for name, goal in GOALS.items()))


if __name__ == "__main__":
    main()
