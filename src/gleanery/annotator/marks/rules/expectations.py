"""Gives a clicked rule the expectations that a learned one has, as far as they agree with the clicks."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from gleanery.annotator.marks.locate import Scope, hits_of
from gleanery.annotator.marks.model import Spot
from gleanery.learn.expectations import with_own_expectations
from gleanery.recipe import Rule
from gleanery.recipe.extractor import readings
from gleanery.recipe.rule_data import without_expectations
from gleanery.schema import Field


def expecting(
    field: Field, rule: Rule, former: Rule, scopes: Sequence[Scope], clicks: Sequence[Spot], language: str
) -> Rule:
    """What was clicked is always read. A layout of the `former` rule that the sample lacks expects what it did."""
    clicked = tuple(scope for scope in scopes if any(map(scope.has, clicks)))
    bare = without_expectations(rule).model_copy(update={"pinned": False})
    rule = _expecting(field.model_dump_json(), bare.model_dump_json(), tuple(scopes), clicked, language)
    ways = []
    for way in (rule, *rule.alternatives):
        same = next((other for other in (former, *former.alternatives) if _place(other) == _place(way)), way)
        is_seen = way.expect or any(hits_of(way, scope, many=False) for scope in scopes)
        ways.append(way if is_seen else way.model_copy(update={"expect": same.expect}))
    return ways[0].model_copy(update={"alternatives": tuple(ways[1:])})


@lru_cache(maxsize=128)
def _expecting(
    field_json: str, rule_json: str, scopes: tuple[Scope, ...], clicked: tuple[Scope, ...], language: str
) -> Rule:
    """Remembered, since each preview asks again for the rules of all marks."""
    field, bare = Field.model_validate_json(field_json), Rule.model_validate_json(rule_json)

    def read(rule: Rule) -> list[list[Any]]:
        return [[value for value, _ in readings(field, rule, scope.page, scope.node, language)] for scope in clicked]

    for sample in (scopes, clicked):
        rule = with_own_expectations(field, bare, [(scope.page, scope.node) for scope in sample], language)
        if read(rule) == read(bare):
            return rule
    return bare


def _place(way: Rule) -> dict[str, Any]:
    return way.model_dump(exclude={"expect", "alternatives", "pinned", "confidence"})
