"""Groups the records that are likely the same thing. Nothing is merged or deleted."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from gleanery.schema import Field
from gleanery.schema.model import Duplicates
from gleanery.store.records.bulk import update_rows
from gleanery.store.records.cells import from_cells
from gleanery.store.records.definitions import RecordTable
from gleanery.store.records.identity import row_key
from gleanery.store.records.likeness import is_similar, neighbours, tokens_of

Profile = tuple[Any, ...]
"""A record's values as they are compared, one for each test."""


class _Measure(NamedTuple):
    amount: float
    unit: str


@dataclass(frozen=True)
class _Test:
    field: Field
    rule: str
    is_required: bool

    @property
    def has_tolerance(self) -> bool:
        return self.rule not in ("same", "similar")

    def comparable(self, value: Any) -> Any:
        if value is None:
            return None
        if self.rule == "similar":
            return tokens_of(str(value))
        if self.has_tolerance and isinstance(value, dict):
            return _Measure(float(value["amount"]), " ".join(str(value.get(k)) for k in ("currency", "per", "unit")))
        if self.has_tolerance:
            return _Measure(float(value), "")
        if isinstance(value, str):
            return "".join(unicodedata.normalize("NFKC", value).casefold().split())
        return row_key(value)

    def passes(self, one: Any, other: Any) -> bool:
        if one is None or other is None or one == other:
            return True
        if self.has_tolerance:
            return one.unit == other.unit and self.is_near(one.amount, other.amount)
        return self.rule == "similar" and is_similar(one, other)

    def is_near(self, one: float, other: float) -> bool:
        allowed = float(self.rule.rstrip("% "))
        if self.rule.endswith("%"):
            allowed *= max(abs(one), abs(other)) / 100
        return round(abs(one - other), 9) <= round(allowed, 9)


def group_duplicates(
    connection: Connection, table: RecordTable, duplicates: Duplicates, lock: Callable[[], object]
) -> int:
    """A group's id is that of its first row. `lock` keeps other writers out, once the groups are known."""
    tests = [
        _Test(table.plan.fields[name], rule, is_required)
        for rules, is_required in ((duplicates.match, True), (duplicates.if_stated, False))
        for name, rule in rules.items()
    ]
    id, group, sql = table.sql.c["_id"], table.sql.c["_group"], table.sql
    names = list(dict.fromkeys(name for test in tests for name in table.field_columns[test.field.name]))
    query = select(id, *(sql.c[name] for name in names)).where(sql.c["_gone_at"].is_(None))
    ids: dict[Profile, list[int]] = defaultdict(list)
    for row_id, *cells in connection.execute(query):
        row = dict(zip(names, cells, strict=True))
        values = (
            from_cells(test.field, [row[c] for c in table.field_columns[test.field.name]], None) for test in tests
        )
        profile = tuple(map(_Test.comparable, tests, values))
        if None not in profile[: len(duplicates.match)]:
            ids[profile].append(row_id)
    groups = [sorted(row_id for profile in group for row_id in ids[profile]) for group in _groups(list(ids), tests)]
    wanted = {row_id: members[0] for members in groups if len(members) > 1 for row_id in members}
    lock()
    present = {row[0]: row[1] for row in connection.execute(select(id, group).where(group.is_not(None)))}
    changed = [(wanted.get(row_id), row_id) for row_id in wanted | present if wanted.get(row_id) != present.get(row_id)]
    update_rows(connection, sql, ["_group"], changed)
    return len(set(wanted.values()))


def _groups(profiles: list[Profile], tests: list[_Test]) -> list[list[Profile]]:
    """A record joins a group only if it matches every member, so one with no floor can't tie two floors together."""
    required = [(index, test) for index, test in enumerate(tests) if test.is_required]
    exact = [index for index, test in required if test.rule == "same"]
    text = next((index for index, test in required if test.rule == "similar"), None)
    size = next((index for index, test in required if test.has_tolerance), None)

    def words_of(profile: Profile) -> tuple[str, ...]:
        return () if text is None else tuple(profile[text].words)

    def size_of(profile: Profile) -> float:
        return 0 if size is None else float(profile[size].amount)

    def is_in_reach(profile: Profile, group: list[Profile]) -> bool:
        return size is None or tests[size].is_near(size_of(group[0]), size_of(profile))

    near = neighbours({words_of(profile) for profile in profiles})
    blocks: dict[tuple[Any, ...], list[list[Profile]]] = defaultdict(list)
    # In order of size, only a block's latest groups can be near enough. The rest of the order makes the result the
    # same however the rows were numbered.
    for profile in sorted(profiles, key=lambda profile: (size_of(profile), profile.count(None), repr(profile))):
        same = tuple(profile[index] for index in exact)
        for words in sorted(near[words_of(profile)]):
            latest = takewhile(partial(is_in_reach, profile), reversed(blocks.get((same, words), [])))
            if home := next((g for g in latest if all(all(map(_Test.passes, tests, profile, m)) for m in g)), None):
                home.append(profile)
                break
        else:
            blocks[same, words_of(profile)].append([profile])
    return [group for block in blocks.values() for group in block]
