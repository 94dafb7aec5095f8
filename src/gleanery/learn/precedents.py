"""What other sites of a schema have shown of its fields: the labels that they stand by, and the values they take."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from gleanery.learn.normalise import plain
from gleanery.recipe import Rule
from gleanery.schema import Field, Schema

_SURE = 0.8
_LONGEST_VALUE = 80


class FieldWithPrecedents(Field):
    known_labels: tuple[str, ...] = ()
    known_values: frozenset[str] = frozenset()
    """In their plain form."""


class LearnedSite(NamedTuple):
    rules: Mapping[str, Rule]
    records: Sequence[Mapping[str, Any]]
    """Some of those that the rules read."""
    examples: Sequence[Mapping[str, Any]]
    """The values that the user gave."""


def known_labels(field: Field) -> tuple[str, ...]:
    return field.known_labels if isinstance(field, FieldWithPrecedents) else ()


def known_values(field: Field) -> frozenset[str]:
    return field.known_values if isinstance(field, FieldWithPrecedents) else frozenset()


def with_precedents(schema: Schema, sites: Iterable[LearnedSite]) -> Schema:
    """Return the schema to learn a further site with. A guess must not spread, so only sure rules count."""
    labels: dict[str, set[str]] = defaultdict(set)
    values: dict[str, list[object]] = defaultdict(list)
    for site in sites:
        for name, rule in site.rules.items():
            shown = [example[name] for example in site.examples if example.get(name)]
            if shown or _is_sure(rule):
                layouts = [rule, *filter(_is_sure, rule.alternatives)]
                labels[name].update(layout.label for layout in layouts if layout.label)
                values[name] += [*shown, *(record.get(name) for record in site.records)]
    fields = {name: knowing(field, labels[name], values[name]) for name, field in schema.fields.items()}
    return schema.model_copy(update={"fields": fields})


def knowing(field: Field, labels: Iterable[str], values: list[Any]) -> Field:
    """Return the field with these labels and values among those that it knows."""
    known: dict[str, Any] = {
        "known_labels": tuple(sorted({*known_labels(field), *labels})),
        "known_values": known_values(field).union(_words(values)),
    }
    return FieldWithPrecedents(**dict(field) | known) if any(known.values()) and not field.fields else field


def _is_sure(rule: Rule) -> bool:
    return rule.pinned or (rule.confidence or 0) >= _SURE


def _words(value: object) -> Iterator[str]:
    """Numbers and very short texts recur by chance."""
    if isinstance(value, list):
        for item in value:
            yield from _words(item)
    elif isinstance(value, str) and len(value) <= _LONGEST_VALUE and sum(map(str.isalpha, value)) > 1:
        yield plain(value)
