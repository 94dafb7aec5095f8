"""Groups the records that are likely the same thing. Nothing is merged or deleted."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from sqlalchemy import Connection, select

from gleanery.schema import Field
from gleanery.schema.model import Duplicates
from gleanery.store.db.bulk import update_rows
from gleanery.store.records.cells import from_cells
from gleanery.store.records.duplicates.grouping import grouped
from gleanery.store.records.duplicates.matching import FieldTest, Profile, tests_of
from gleanery.store.records.sql_tables import RecordTable

_ROW_BATCH_SIZE = 2000


def group_duplicates(
    connection: Connection, table: RecordTable, duplicates: Duplicates, lock: Callable[[], object]
) -> int:
    """A group's id is that of its first row. `lock` keeps other writers out, once the groups are known."""
    tests, count = tests_of(table.plan.fields, duplicates), 0
    wanted = grouped(_profiles(connection, table, tests), tests)
    due = next(wanted, None)
    lock()
    id, group = table.sql.c["_id"], table.sql.c["_group"]
    query, last = select(id, group).order_by(id).limit(_ROW_BATCH_SIZE), 0
    while rows := connection.execute(query.where(id > last)).all():
        groups, last = {}, rows[-1][0]
        while due and due[0] <= last:
            groups[due[0]], due = due[1], next(wanted, None)
        count += sum(row_id == first for row_id, first in groups.items())
        changed = [(groups.get(row_id), row_id) for row_id, present in rows if groups.get(row_id) != present]
        update_rows(connection, table.sql, ["_group"], changed)
    return count


def duplicates_among(
    fields: dict[str, Field], duplicates: Duplicates, records: Sequence[dict[str, Any]]
) -> list[list[int]]:
    """Group these records' values as a table's rows would be; return the indexes in each group of two or more."""
    tests, groups = tests_of(fields, duplicates), defaultdict(list)
    profiles = (tuple(test.comparable(data.get(test.field.name)) for test in tests) for data in records)
    for index, first in grouped(enumerate(profiles), tests):
        groups[first].append(index)
    return list(groups.values())


def _profiles(connection: Connection, table: RecordTable, tests: list[FieldTest]) -> Iterator[tuple[int, Profile]]:
    sql, columns = table.sql.c, [table.field_columns[test.field.name] for test in tests]
    query = select(sql["_id"], *(sql[name] for names in columns for name in names)).where(sql["_gone_at"].is_(None))
    for row in connection.execute(query.execution_options(yield_per=_ROW_BATCH_SIZE)):
        cells = iter(row[1:])
        values = (
            from_cells(test.field, list(islice(cells, len(names))), None)
            for test, names in zip(tests, columns, strict=True)
        )
        yield row[0], tuple(map(FieldTest.comparable, tests, values))
