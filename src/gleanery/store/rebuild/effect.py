"""What a rebuild has done to the records: how many it lost and gained, and what became of each field's values."""

from dataclasses import dataclass, field

import numpy as np
from sqlalchemy import Connection

from gleanery.store.rebuild.fingerprints import Fingerprints, fingerprints_of, same_fields
from gleanery.store.records.record_tables import RecordTables


@dataclass
class Effect:
    """`losses` and `others` are sentences for the user."""

    losses: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    records_lost: int = 0
    values_lost: int = 0
    values_before: int = 0

    @property
    def is_ruinous(self) -> bool:
        """Records are lost, or most values."""
        return self.records_lost > 0 or 2 * self.values_lost > self.values_before

    def add(self, connection: Connection, tables: RecordTables, before: dict[str, Fingerprints]) -> None:
        """Compare the schema's tables with how they were. `before` is by table."""
        for name, table in tables.tables.items():
            if name in before:
                is_main = table.plan is tables.root.table
                self._add_table(name, before[name], fingerprints_of(connection, table), is_main=is_main)

    def _add_table(self, name: str, old: Fingerprints, new: Fingerprints, *, is_main: bool) -> None:
        _, was, now = np.intersect1d(old.ids, new.ids, assume_unique=True, return_indices=True)
        noun, lost, gained = "records" if is_main else "rows", len(old.ids) - len(was), len(new.ids) - len(now)
        if lost > gained:
            self.losses.append(f'"{name}" has {len(new.ids):,} {noun} instead of {len(old.ids):,}')
            self.records_lost += (lost - gained) * is_main
        elif gained > lost:
            self.others.append(f'"{name}" has {len(new.ids):,} {noun} instead of {len(old.ids):,}')
        if replaced := min(lost, gained):
            self.others.append(f'"{name}" has other {noun} in place of {replaced:,}')
        former_names = same_fields(old, new)
        for field_name, hashes in new.values.items():
            former = old.values.get(former_names.get(field_name, field_name), np.zeros_like(old.ids))
            self.values_before += int(np.count_nonzero(former))
            self.values_lost += max(0, int(np.count_nonzero(former) - np.count_nonzero(hashes)))
            a, b = former[was], hashes[now]
            label = f'"{field_name}"' if is_main else f'"{field_name}" of "{name}"'
            for sentences, verb, cells in (
                (self.losses, "emptied", (a != 0) & (b == 0)),
                (self.others, "changed", (a != 0) & (b != 0) & (a != b)),
                (self.others, "filled", (a == 0) & (b != 0)),
            ):
                if count := np.count_nonzero(cells):
                    sentences.append(f"{label} is {verb} in {count:,} of {len(a):,} {noun}")
