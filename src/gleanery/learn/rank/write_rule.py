"""Writes the rule for a field's columns: the sturdiest one that finds them again on the whole sample."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from gleanery.learn.columns import CellSource, Column
from gleanery.learn.features.sample import Sample, find_value
from gleanery.learn.rank.candidate import Candidate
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
    currency = format.currency
    if (
        field.type == "money"
        and not currency
        and any(_lacks_currency(values[0]) for values in candidate.found.values())
    ):
        currency = _currency_of_site(sample, candidate)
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


def _lacks_currency(value: object) -> bool:
    return isinstance(value, dict) and not value.get("currency")


def _currency_of_site(sample: Sample, candidate: Candidate) -> str | None:
    """What the embedded data declares, or else the currency of most amounts on the page."""
    at, votes = next(iter(candidate.found)), Counter[str]()
    for column in sample.columns:
        for cell in column.cells.get(at, ())[:1]:
            if "currency" in cell.names.lower() and re.fullmatch("[A-Z]{3}", cell.text):
                votes[cell.text] += 100
            elif cell.source == CellSource.NODE and len(cell.text) < 30:
                money = find_value("money", cell.text, sample.plain_format)
                if money and isinstance(money.value, dict) and (currency := money.value.get("currency")):
                    votes[str(currency)] += 1
    return votes.most_common(1)[0][0] if votes else None
