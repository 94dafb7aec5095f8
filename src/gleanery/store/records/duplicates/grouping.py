"""Puts records into groups, in a temporary SQLite file, so that any number of them take the same memory."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from typing import Any

from gleanery.store.db.errors import StoreError
from gleanery.store.records.duplicates.matching import FieldTest, Profile
from gleanery.store.records.duplicates.neighbours import find_neighbours

# A group is filed under what its first member has: the values that must be the same, the words, and the size.
_TABLES = """
PRAGMA journal_mode = OFF;
PRAGMA cache_size = -16000;
CREATE TABLE records (same, size, nulls, spelling, words, profile, id);
CREATE TABLE members (same, words, size, group_number, number, profile,
    PRIMARY KEY (same, words, size DESC, group_number DESC, number)) WITHOUT ROWID;
CREATE TABLE placed (id, group_number);
"""
# In order of size, only the latest groups can be near enough. The rest of the order makes the result the same
# however the records were numbered.
_IN_ORDER = "SELECT spelling, same, words, size, profile, id FROM records ORDER BY same, size, nulls, spelling"
_IN_REACH = """
SELECT other, size, group_number, profile FROM neighbours CROSS JOIN members ON members.words = other
WHERE same = ? AND neighbours.words = ? AND size >= ? ORDER BY other, size DESC, group_number DESC
"""
# Told the order of the join, since with no statistics SQLite would go through all records for each group.
_GROUPED = """
SELECT id, first FROM (
    SELECT group_number, min(id) AS first FROM placed GROUP BY group_number HAVING count(*) > 1
) CROSS JOIN placed USING (group_number) ORDER BY id
"""


def grouped(records: Iterable[tuple[int, Profile]], tests: list[FieldTest]) -> Iterator[tuple[int, int]]:
    """Yield the id of each record that has a likely duplicate, and the lowest id in its group, in the order of ids."""
    try:
        with closing(sqlite3.connect("")) as scratch:  # SQLite deletes a file with no name, even after a crash
            yield from _Grouping(scratch, tests).run(records)
    except sqlite3.OperationalError as error:
        raise StoreError(f"Grouping duplicates needs room for a temporary file ({error}). Set TMPDIR.") from None


class _Grouping:
    def __init__(self, scratch: sqlite3.Connection, tests: list[FieldTest]) -> None:
        self._scratch, self._tests = scratch, tests
        self._required = [index for index, test in enumerate(tests) if test.is_required]
        self._exact = [index for index in self._required if tests[index].rule == "same"]
        self._text = next((index for index in self._required if tests[index].rule == "similar"), None)
        self._size = next((index for index in self._required if tests[index].has_tolerance), None)

    def run(self, records: Iterable[tuple[int, Profile]]) -> sqlite3.Cursor:
        scratch = self._scratch
        scratch.executescript(_TABLES)
        scratch.executemany("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?)", self._rows(records))
        scratch.execute("CREATE TABLE texts AS SELECT words FROM records GROUP BY words")
        find_neighbours(scratch)
        scratch.executemany("INSERT INTO placed VALUES (?, ?)", self._placed())
        scratch.execute("CREATE INDEX by_group ON placed (group_number, id)")
        return scratch.execute(_GROUPED)

    def _rows(self, records: Iterable[tuple[int, Profile]]) -> Iterator[tuple[Any, ...]]:
        for record_id, profile in records:
            if all(profile[index] is not None for index in self._required):
                same = repr([profile[index] for index in self._exact])
                words = "" if self._text is None else " ".join(profile[self._text].words)
                size = 0 if self._size is None else profile[self._size].amount
                yield same, size, profile.count(None), repr(profile), words, pickle.dumps(profile), record_id

    def _placed(self) -> Iterator[tuple[int, int]]:
        """Yield each record's id and the number of its group. Records that are alike in all count as one member."""
        last_spelling, group = None, 0
        for number, (spelling, same, words, size, profile, record_id) in enumerate(self._scratch.execute(_IN_ORDER)):
            if spelling != last_spelling:
                home = self._home(same, words, size, pickle.loads(profile)) or (words, size, number)
                self._scratch.execute("INSERT INTO members VALUES (?, ?, ?, ?, ?, ?)", (same, *home, number, profile))
                last_spelling, group = spelling, home[2]
            yield record_id, group

    def _home(self, same: str, words: str, size: float, profile: Profile) -> Any:
        """Find a group whose every member it matches, so that one with no floor can't tie two floors together.

        Return its words, its size and its number, or None.
        """
        lowest = 0 if self._size is None else self._tests[self._size].lowest_near(size)
        for home, members in groupby(self._scratch.execute(_IN_REACH, (same, words, lowest)), itemgetter(0, 1, 2)):
            if all(all(map(FieldTest.passes, self._tests, profile, pickle.loads(row[3]))) for row in members):
                return home
        return None
