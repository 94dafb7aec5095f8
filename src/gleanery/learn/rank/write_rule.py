"""Writes the rule for a field's columns: the sturdiest one that finds them again on the whole sample."""

import re
from collections.abc import Iterator, Sequence

from gleanery.learn.columns import Column
from gleanery.learn.features.sample import Sample
from gleanery.learn.rank.candidate import Candidate
from gleanery.learn.rank.currency import currency_of
from gleanery.recipe import Rule
from gleanery.recipe.cutting import cut
from gleanery.recipe.selecting import texts_at
from gleanery.schema import Field

_MAX_TRIED = 8
_MIN_FOUND_AGAIN = 0.7


def write_rule(sample: Sample, field: Field, chosen: Sequence[Candidate]) -> Rule:
    if not chosen:
        return Rule()
    first, *others = (_rule_for(sample, field, candidate) for candidate in chosen)
    return first.model_copy(update={"alternatives": tuple(others)})


def without_last_index(xpath: str) -> str:
    """The node and its like. The step from a label to the next element stays as it is."""
    return re.sub(r"(?<!::\*)\[\d+\]$", "", xpath)


def has_rule(sample: Sample, field: Field, candidate: Candidate) -> bool:
    """Some columns can be seen but not selected, as when each way to them meets something else first."""
    return _best_rule(sample, field, candidate.column)[1] >= _MIN_FOUND_AGAIN * len(sample.outlines)


def _best_rule(sample: Sample, field: Field, column: Column) -> tuple[Rule, int]:
    """With the number of pages on which it gives just what the column has."""
    if (key := (column, field.many)) not in sample.best_rules:
        best, most = Rule(), -1
        for rule in _rules_to_try(field, column):
            if (right := _pages_right(sample, field, column, rule)) > most:
                best, most = rule, right
            if right == len(sample.outlines):
                break
        sample.best_rules[key] = best, most
    return sample.best_rules[key]


def _rule_for(sample: Sample, field: Field, candidate: Candidate) -> Rule:
    column = candidate.column
    best, most = _best_rule(sample, field, column)
    format = sample.format_of(field, column)
    currency = currency_of(sample, field, candidate) if field.type == "money" else None
    stated = {"decimal": format.decimal, "date_order": format.date_order, "currency": currency, "unit": format.unit}
    confidence = round(candidate.confidence * most / len(sample.outlines), 2)
    return best.model_copy(update={**stated, "confidence": confidence})


def _rules_to_try(field: Field, column: Column) -> Iterator[Rule]:
    for locator in column.locators[:_MAX_TRIED]:
        if locator.xpath and field.many and not column.is_list:  # other pages may have more than one
            yield locator._replace(xpath=without_last_index(locator.xpath)).as_rule()
        yield locator.as_rule()
        if locator.xpath and field.many:
            yield locator._replace(xpath=f"({locator.xpath})[1]").as_rule()


def _pages_right(sample: Sample, field: Field, column: Column, rule: Rule) -> int:
    right = 0
    for at, outline in enumerate(sample.outlines):
        nodes = [parts for text in texts_at(rule, outline.page, outline.node) if (parts := cut(rule, text))]
        texts = [part for parts in (nodes if field.many else nodes[:1]) for part in parts]
        right += texts == [cell.text for cell in column.cells.get(at, ())]
    return right
