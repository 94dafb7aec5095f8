"""The tests that two records must pass to be likely duplicates."""

import math
import unicodedata
from dataclasses import dataclass
from typing import Any, NamedTuple

from gleanery.schema import Field
from gleanery.schema.model import Duplicates
from gleanery.store.records.duplicates.similarity import is_similar, tokens_of
from gleanery.store.records.row_keys import row_key

Profile = tuple[Any, ...]
"""A record's values as they are compared, one for each test."""


class _Measure(NamedTuple):
    amount: float
    unit: str


@dataclass(frozen=True)
class FieldTest:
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

    def lowest_near(self, amount: float) -> float:
        """Return a bound below which no amount is near this one."""
        allowed = float(self.rule.rstrip("% "))
        if self.rule.endswith("%"):
            allowed = abs(amount) * allowed / (100 - allowed) if allowed < 100 else math.inf
        return amount - allowed - 1e-6 * (1 + abs(amount))  # with room for rounding


def tests_of(fields: dict[str, Field], duplicates: Duplicates) -> list[FieldTest]:
    return [
        FieldTest(fields[name], rule, is_required)
        for rules, is_required in ((duplicates.match, True), (duplicates.if_stated, False))
        for name, rule in rules.items()
    ]
