"""A rule with `holds` seeks a value of that type, and gives it in the type of its field: a date as text, say."""

from typing import Any

from gleanery import values
from gleanery.recipe.rule import HeldType, Rule
from gleanery.schema import Field
from gleanery.values.prices import prices_in
from gleanery.values.respelling import respell

LINKS = ("url", "image")

_QUANTITIES = ("money", "area", "year")


def may_hold(field: Field, type: HeldType) -> bool:
    """Tell whether a value of this type can be given in the field's."""
    if field.fields or field.pattern or field.choices or (field.many and type not in LINKS):
        return False
    return field.type == "text" or (field.type in ("integer", "number") and type in _QUANTITIES)


def as_held(field: Field, rule: Rule) -> Field:
    """Return the field with the type that the rule seeks. A field that has since got another type keeps that."""
    return holding(field, rule.holds) if rule.holds and may_hold(field, rule.holds) else field


def holding(field: Field, type: HeldType) -> Field:
    return field.model_copy(update={"many": True} if type == "list" else {"type": type})


def joined(items: list[str]) -> str:
    return ("; " if any("," in item for item in items) else ", ").join(items)


def wording_of(type: str, value: Any, texts: tuple[str, ...], format: values.Format) -> str:
    """Return the words that state the value, from the first of the texts that has them."""
    for text in texts if type == "money" else ():
        plain = respell(text, format.language)
        for price in prices_in(plain.text, format):
            if price.amount == value["amount"]:
                return text[slice(*plain.origin(price.reading.start, price.reading.end))]
    found = values.find(type, texts[0], format)
    return texts[0][found.start : found.end] if found else texts[0]
