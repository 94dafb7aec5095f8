"""Rules in a few words, for messages."""

from collections.abc import Mapping

from gleanery.recipe.rule import Rule


def rules_by_path(rules: Mapping[str, Rule], prefix: str = "") -> dict[str, Rule]:
    """With the rules of nested records, by dotted path."""
    flat: dict[str, Rule] = {}
    for name, rule in rules.items():
        flat |= {prefix + name: rule} | rules_by_path(rule.fields, f"{prefix}{name}.")
    return flat


def where(rule: Rule) -> str:
    if rule.label:
        place = f'{rule.side or "by"} the label "{" ".join(rule.label.split())}"'
    else:
        place = rule.xpath or rule.data or ("in the address" if rule.url else "")
    part = f", part {rule.position}" if rule.position else f", split at {rule.delimiter!r}" if rule.delimiter else ""
    return place + part + (f" (and {len(rule.alternatives)} more for other layouts)" if rule.alternatives else "")
