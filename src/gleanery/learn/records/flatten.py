"""A nested record that is not `many` has no block of its own: its fields are sought among its parent's."""

from collections.abc import Iterator, Mapping
from typing import Any

from gleanery.learn.records.related_fields import lead_of
from gleanery.recipe import Rule
from gleanery.schema import Field

_JOINT = "\x1f"  # no field's name holds it, and it divides words as a space does


def flat_name(*names: str) -> str:
    return _JOINT.join(filter(None, names))


def flatten(fields: Mapping[str, Field]) -> Iterator[Field]:
    """All the fields down to the next `many`, each under a name that holds its parents' names too."""
    for field in fields.values():
        if not field.fields or field.many:
            yield field
            continue
        lead = lead_of(list(field.fields.values()))
        for child in flatten(field.fields):
            speaks_for_it = child is lead or child.type == "url"
            labels = (field.name, *field.labels) if speaks_for_it else () if child.name in fields else (child.name,)
            yield child.model_copy(
                update={"name": flat_name(field.name, child.name), "labels": (*child.labels, *labels)}
            )


def records_in(fields: Mapping[str, Field], prefix: str = "") -> Iterator[tuple[str, list[Field]]]:
    """These fields and those of each record that is flattened into them, with the prefix of their flat names."""
    yield prefix, list(fields.values())
    for field in fields.values():
        if field.fields and not field.many:
            yield from records_in(field.fields, flat_name(prefix, field.name))


def flatten_shown(shown: Mapping[str, list[Any]], fields: Mapping[str, Field]) -> dict[str, list[Any]]:
    flat: dict[str, list[Any]] = {}
    for name, given in shown.items():
        if fields[name].fields and not fields[name].many:
            for record in given[:1]:
                flat |= {
                    flat_name(name, key): value for key, value in flatten_shown(record, fields[name].fields).items()
                }
        else:
            flat[name] = given
    return flat


def flatten_rules(rules: Mapping[str, Rule], fields: Mapping[str, Field]) -> dict[str, Rule]:
    flat: dict[str, Rule] = {}
    for name, rule in rules.items():
        if name in fields and fields[name].fields and not fields[name].many and not rule.xpath:
            flat |= {
                flat_name(name, key): value for key, value in flatten_rules(rule.fields, fields[name].fields).items()
            }
        else:
            flat[name] = rule
    return flat


def nest_rules(flat: Mapping[str, Rule], fields: Mapping[str, Field], prefix: str = "") -> dict[str, Rule]:
    rules = {}
    for name, field in fields.items():
        if (rule := flat.get(flat_name(prefix, name))) is None:
            children = nest_rules(flat, field.fields, flat_name(prefix, name))
            found = [child.confidence or 0 for child in children.values() if not child.is_blank]
            rule = Rule(fields=children, confidence=max(found)) if found else Rule()
        rules[name] = rule
    return rules


def dotted(name: str) -> str:
    return name.replace(_JOINT, ".")


def stand_ins_for(fields: Mapping[str, Field]) -> list[Field]:
    """The flat fields, with each list of records as a list of texts, so that the others keep off its label."""
    return [
        field.model_copy(update={"fields": {}, "type": "text"}) if field.fields else field for field in flatten(fields)
    ]
