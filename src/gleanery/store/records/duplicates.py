"""Groups the records that are likely the same thing. Nothing is merged or deleted."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import takewhile
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from gleanery.schema import Field
from gleanery.schema.model import Duplicates
from gleanery.store.db.bulk import update_rows
from gleanery.store.records.cells import from_cells
from gleanery.store.records.row_keys import row_key
from gleanery.store.records.sql_tables import RecordTable

Profile = tuple[Any, ...]
"""A record's values as they are compared, one for each test."""
Words = tuple[str, ...]

_TOKEN = re.compile(r"(?P<code>\d{3}-\d{4}\b|\d{4,})|(?P<number>\d+(?:[a-z]\b)?)|(?P<word>[^\W\d_]+)")
_ACCENTS = re.compile("[\u0300-\u036f]")
_MIN_SHARE = 0.4  # of the longer text's letters; a city's name alone is not an address in it
_LONGEST_COUNTER = 2  # in scripts without spaces, a word such as 丁目 or 番地 after a number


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
    tests = _tests_of(table.plan.fields, duplicates)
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


def duplicates_among(
    fields: dict[str, Field], duplicates: Duplicates, records: Sequence[dict[str, Any]]
) -> list[list[int]]:
    """Group these records' values as a table's rows would be; return each group's indexes."""
    tests, indexes = _tests_of(fields, duplicates), defaultdict(list)
    for index, data in enumerate(records):
        profile = tuple(test.comparable(data.get(test.field.name)) for test in tests)
        if None not in profile[: len(duplicates.match)]:
            indexes[profile].append(index)
    return [[index for profile in group for index in indexes[profile]] for group in _groups(list(indexes), tests)]


def _tests_of(fields: dict[str, Field], duplicates: Duplicates) -> list[_Test]:
    return [
        _Test(fields[name], rule, is_required)
        for rules, is_required in ((duplicates.match, True), (duplicates.if_stated, False))
        for name, rule in rules.items()
    ]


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


class Tokens(NamedTuple):
    words: Words
    numbers: Words
    codes: Words
    """Long numbers, such as postcodes. Sites put them anywhere."""


@lru_cache(maxsize=4096)
def tokens_of(text: str) -> Tokens:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())).replace("đ", "d")
    plain = unicodedata.normalize("NFC", plain).lower()
    found: dict[str | None, list[str]] = defaultdict(list)
    for token in _TOKEN.finditer(plain):
        follows_number = plain[token.start() - 1 : token.start()].isdigit()
        is_wide = unicodedata.east_asian_width(token[0][0]) == "W"
        if not (follows_number and is_wide and len(token[0]) <= _LONGEST_COUNTER):
            found[token.lastgroup].append(token[0])
    return Tokens(tuple(found["word"]), tuple(found["number"]), tuple(sorted(found["code"])))


def is_similar(one: Tokens, other: Tokens) -> bool:
    """One may leave out or shorten what the other says, but they may not disagree."""
    return (
        all(a == b for a, b in zip(one.numbers, other.numbers, strict=False))
        and ({*one.codes} <= {*other.codes} or {*other.codes} <= {*one.codes})
        and (one == other or _is_within(one.words, other.words) or _is_within(other.words, one.words))
    )


def neighbours(all_words: Collection[Words]) -> dict[Words, set[Words]]:
    """For each, those that may be similar to it, found without comparing all pairs."""
    holding: dict[str, list[Words]] = defaultdict(list)
    for words in all_words:
        for trigram in _trigrams("".join(words)):
            holding[trigram].append(words)
    found = {words: {words} for words in all_words}
    for words in all_words:
        rarest = min((holding[trigram] for word in words for trigram in _trigrams(word)), key=len, default=[])
        for other in rarest:
            if _is_within(words, other):
                found[words].add(other)
                found[other].add(words)
    return found


def _is_within(short: Words, long: Words) -> bool:
    letters = "".join(long)
    return bool(short) and sum(map(len, short)) >= _MIN_SHARE * len(letters) and all(word in letters for word in short)


def _trigrams(text: str) -> set[str]:
    return {text[start : start + 3] for start in range(len(text) - 2)}
