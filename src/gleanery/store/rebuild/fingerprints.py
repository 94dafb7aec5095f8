"""A table's current rows as hashes, small enough to keep in memory and compare after the table has been rebuilt."""

from array import array
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from gleanery.store.records.sql_tables import RecordTable

Numbers = NDArray[np.int64]

_ROW_BATCH_SIZE = 2000


@dataclass(frozen=True)
class Fingerprints:
    """Each array has an item for each row, in the order of `ids`. A value's hash is 0 where the row has none."""

    ids: Numbers
    first_seen: Numbers
    """In microseconds since 1970."""
    pages: Numbers
    owners: Numbers
    values: dict[str, Numbers]

    def among(self, chosen: NDArray[np.bool_]) -> "Fingerprints":
        values = {name: hashes[chosen] for name, hashes in self.values.items()}
        return Fingerprints(self.ids[chosen], self.first_seen[chosen], self.pages[chosen], self.owners[chosen], values)


def fingerprints_of(connection: Connection, table: RecordTable, site: str | None = None) -> Fingerprints:
    """Read the table's current rows, or only those that come from one site."""
    columns = table.sql.c
    query = select(table.sql).order_by(columns["_id"])
    if table.outlives_its_pages:
        query = query.where(columns["_gone_at"].is_(None))
    if site is not None:
        query = query.where(columns["_site"] == site)
    ids, first_seen, pages, owners = (array("q") for _ in range(4))
    values = {name: array("q") for name in table.field_columns}
    for row in connection.execute(query, execution_options={"yield_per": _ROW_BATCH_SIZE}).mappings():
        ids.append(row["_id"])
        first_seen.append(round(row["_first_seen"].timestamp() * 1e6))
        pages.append(hash(row["_page"]))
        owners.append(hash(tuple(row[name] for name in table.plan.owners)))
        for name, its_columns in table.field_columns.items():
            cells = [row[column] for column in its_columns]
            values[name].append(0 if cells[0] is None else hash(repr(cells)))
    return Fingerprints(
        np.array(ids), np.array(first_seen), np.array(pages), np.array(owners),
        {name: np.array(hashes) for name, hashes in values.items()},
    )  # fmt: skip


def same_fields(old: Fingerprints, new: Fingerprints) -> dict[str, str]:
    """Map each field that holds mostly the same values as before to its former name."""
    found = {}
    for former, hashes in old.values.items():
        if not len(stated := np.unique(hashes[hashes != 0])):
            continue
        names = [former] if former in new.values else [name for name in new.values if name not in old.values]
        shares = {name: float(np.isin(stated, new.values[name]).mean()) for name in names if name not in found}
        if shares and shares[best := max(shares, key=shares.__getitem__)] > 0.5:
            found[best] = former
    return found
