"""The memory that grouping likely duplicates takes, for a table of invented flats and for a tenth of it.

python -m benchmarks.speed.duplicates [ROWS]
"""

import random
import sys
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks.speed.processes import cost_of
from gleanery.schema import load_schema
from gleanery.store.db.bulk import insert_rows, stamp
from gleanery.store.db.engine import open_database
from gleanery.store.records import prepare_tables

_COLUMNS = ("_id", "_key", "_site", "_page", "_first_seen", "_last_seen", "address", "area_amount", "area_unit")
_SYLLABLES = [start + vowel + end for start in "bdfghklmnrstw" for vowel in "aeiou" for end in ("", "n", "r", "l")]
_GROUPING = """
import sys
from pathlib import Path
from gleanery.store.db.engine import open_database
from gleanery.store.records.migrate import stored_tables
with open_database(Path(sys.argv[1])) as database, database.transaction() as connection:
    stored_tables(connection, "realestate").group_duplicates(connection)
"""


def flats(count: int) -> Iterator[tuple[Any, ...]]:
    """A street has twenty flats. Each fifth is the one before it again, with its street shortened."""
    dice, now = random.Random(0), stamp(datetime.now(UTC))
    for number in range(count):
        if number % 5 != 4:
            street = dice.randrange(count // 20)
            name, town = ("".join(random.Random(seed).choices(_SYLLABLES, k=3)) for seed in (street, -street // 100))
            house, area = dice.randint(1, 200), dice.randint(200, 1500) / 10
        address = f"{name}{'str.' if number % 5 == 4 else 'straße'} {house}, {town}"
        yield number + 1, str(number), "flats", "", now, now, address, area, "m2"


def measure(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder, open_database(file := Path(folder, "flats.db")) as database:
        with database.transaction() as connection:
            table, rows = prepare_tables(connection, load_schema("realestate")).tables["realestate"].sql, flats(count)
            while some := list(islice(rows, 10_000)):
                insert_rows(connection, table, _COLUMNS, some)
        cost = cost_of((sys.executable, "-c", _GROUPING, file))
        with database.reading() as connection:
            groups = connection.exec_driver_sql("SELECT count(DISTINCT _group) FROM realestate").scalar_one()
    assert 0.99 < groups / (count / 5) < 1.01, groups
    print(f"{count:10,} rows{groups:10,} groups{cost.megabytes:6.0f} MB{cost.cpu_seconds:7.1f} CPU s", flush=True)


if __name__ == "__main__":
    rows = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    measure(rows // 10)
    measure(rows)
