"""Rules as they stand in a recipe file, where a checksum tells a learned rule from one that a person wrote."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gleanery.errors import likely_fix
from gleanery.files.yaml import Entry, Inline
from gleanery.page.tree import parse_html
from gleanery.recipe.rule import Expectation, Rule
from gleanery.recipe.xpaths import compile_xpath
from gleanery.schema import Field
from gleanery.schema.patterns import pattern_mistake

_CHECKSUM = "checksum"
_SOURCES = ("xpath", "data", "url")
_DATA_PATH = re.compile(r"(json-ld|script)/[^/]+")


def rules_to_data(rules: dict[str, Rule], fields: dict[str, Field]) -> dict[str, Any]:
    """A rule or a blank for every field, in the schema's order."""
    return {name: rule_to_data(rules.get(name, Rule()), field.fields) for name, field in fields.items()}


def rule_to_data(rule: Rule, fields: dict[str, Field]) -> dict[str, Any]:
    data = rule.model_dump(mode="json", exclude_defaults=True, exclude={"fields"})
    alternatives = data.pop("alternatives", None)
    for way in (data, *(alternatives or ())):
        way |= {"expect": Inline(way["expect"])} if "expect" in way else {}
    if rule.is_blank:
        data = {"xpath": None} | data
    elif not rule.pinned or rule != without_expectations(rule):  # an edit has to set those aside
        data[_CHECKSUM] = _checksum(rule)
    if fields:
        data["fields"] = rules_to_data(rule.fields, fields)
    return data | ({"alternatives": alternatives} if alternatives else {})


def read_rules(entry: Entry, fields: dict[str, Field], is_alternative: bool = False) -> dict[str, Rule]:
    rules = {}
    for name, rule in entry.respelled('"fields"', fields).items():
        if name not in fields:
            raise rule.error(
                f'there is a rule for "{name}", but the schema has no such field. {likely_fix(name, fields)}'
            )
        rules[name] = read_rule(rule, f'the rule for "{name}"', fields[name].fields, is_alternative)
    return rules


def read_rule(entry: Entry, what: str, fields: dict[str, Field], is_alternative: bool = False) -> Rule:
    """An alternative is a part of its rule, and shares that rule's checksum."""
    if isinstance(entry.value, str):
        entry = replace(entry, value={"xpath": entry})
    keys = entry.keys(what, (*Rule.model_fields, _CHECKSUM))
    checksum = keys.pop(_CHECKSUM, None)
    nothing = replace(entry, value=None)
    children = read_rules(keys.get("fields", nothing), fields, is_alternative)
    if "xpath" not in keys and all(child.is_blank and not child.pinned for child in children.values()):
        children = {}
    alternatives = [read_rule(other, what, fields, True) for other in keys.get("alternatives", nothing).items()]
    stated = keys.get("expect", nothing)
    expect = None if stated.value is None else stated.build(Expectation, f'"expect" in {what}')
    rule = entry.build(Rule, what, keys, fields=children, alternatives=alternatives, expect=expect)
    for key, complaint in _complaints(rule):
        raise keys.get(key, entry).error(f"{what} {complaint}")
    learned, actual = (str(checksum.value) if checksum else "").partition("-"), _checksum(rule).partition("-")
    if learned[0] != actual[0] and learned[2] == actual[2] != "":
        rule = without_expectations(rule)  # they were made for the rule as it was before the edit
    if is_alternative or rule.is_blank or "pinned" in keys or learned == actual:
        return rule
    # The confidence was in the rule as it was learned.
    return rule.model_copy(update={"pinned": True, "confidence": None})


def xpath_complaint(xpath: str) -> str | None:
    try:
        compile_xpath(xpath)(parse_html(""), label="")
    except (ValueError, TypeError) as error:
        return f"has the XPath {xpath}, which cannot be run: {error}"
    return None


def _checksum(rule: Rule) -> str:
    """Sum up the rule, and after a dash its expectations. Nested rules have their own checksums.

    Defaults are left out, so that a key added in a later version pins nothing.
    """
    bare = without_expectations(rule)
    data = bare.model_dump(mode="json", exclude_defaults=True, exclude={"confidence", "pinned", "fields"})
    expected = [way.expect.model_dump(exclude_defaults=True) for way in (rule, *rule.alternatives) if way.expect]
    return _digest(data)[:6] + (f"-{_digest(expected)[:4]}" if expected else "")


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def without_expectations(rule: Rule) -> Rule:
    alternatives = tuple(map(without_expectations, rule.alternatives))
    return rule.model_copy(update={"expect": None, "alternatives": alternatives})


def _complaints(rule: Rule) -> Iterator[tuple[str, str]]:
    """Each with the key that is at fault."""
    if len(sources := [key for key in _SOURCES if getattr(rule, key)]) > 1:
        yield sources[1], f'has both "{sources[0]}" and "{sources[1]}". Keep one, or move one to "alternatives".'
    if rule.xpath:
        if complaint := xpath_complaint(rule.xpath):
            yield "xpath", complaint
        if "$label" in rule.xpath and not rule.label:
            yield "xpath", 'uses $label, but has no "label". Add one.'
    if rule.expect and rule.expect.row and (complaint := xpath_complaint(rule.expect.row)):
        yield "expect", complaint
    if rule.expect and (rule.expect.words or 0) < 0:
        yield "expect", 'expects fewer "words" than 0.'
    if rule.data and not _DATA_PATH.match(rule.data):
        yield "data", f'has the data path "{rule.data}". It must start with json-ld/TYPE or script/NAME.'
    for key in ("url", "pattern"):
        if mistake := pattern_mistake(getattr(rule, key) or ""):
            yield key, f'has a "{key}" that is not a regular expression: {mistake}.'
    if not 0 <= (rule.confidence or 0) <= 1:
        yield "confidence", "has a confidence that is not between 0 and 1. Remove it."
    if rule.position == 0:
        yield "position", "has the position 0. The first part is 1, and the last is -1."
    if rule.each and rule.span > 1:
        yield "each", 'has both "each", which divides a node into records, and "span", which joins nodes. Keep one.'
    if rule.span < 1:
        yield "span", "has a span under 1. It is the number of siblings that make up one record."
