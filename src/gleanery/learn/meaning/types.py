"""A field's name may say more than its type: `price` is money even as text, and `built` a year even as an integer."""

import re
from functools import lru_cache
from itertools import takewhile

from gleanery import values
from gleanery.learn.meaning.glossary import meanings_of
from gleanery.learn.meaning.language_files import language_words
from gleanery.learn.meaning.words import words_of
from gleanery.recipe.holding import LINKS, holding, may_hold
from gleanery.recipe.rule import HeldType
from gleanery.schema import Field
from gleanery.values.ranges import end_named

_CONCEPTS: dict[HeldType, set[str]] = {
    "image": {"image"},
    "url": {"website"},
    "money": {"price", "rent", "deposit", "salary", "service charge", "unit price", "bid", "market value", "raised"},
    "year": {"year", "vintage", "built", "founded"},
    "date": {"date", "published", "updated", "released", "created", "born", "died", "deadline", "available from"},
    "area": {"area", "land"},
    "number": {
        "bedroom", "bathroom", "floors", "episodes", "votes", "views", "followers", "downloads", "employees",
        "population",
    },
    "email": {"email"},
    "phone": {"phone"},
    "address": {"address"},
    "list": {"ingredient", "step", "cast"},
}  # fmt: skip
"""The glossary's concepts that take each type."""
_PLURAL = re.compile(r"(?i)(?<![sui])s$")
_HEADED: tuple[HeldType, ...] = ("url", "image", "number")


def implied_type(field: Field) -> HeldType | None:
    """Return the type that the field's name implies, if its own is plainer and no `examples` say otherwise."""
    is_text = field.type == "text"
    named = _types_named(field.name, is_text) or _types_named(end_named(field.name)[1], is_text)
    return next((type for type in named if may_hold(field, type) and _suits(type, field.examples)), None)


def likely_type(field: Field) -> str:
    """Return the type of the values that the field stands for, whether it states that or its name implies it."""
    return holding(field, implied).type if (implied := implied_type(field)) else field.type


def may_be_link(example: str) -> bool:
    return "/" in example and " " not in example


@lru_cache(maxsize=256)
def _suits(type: HeldType, examples: tuple[str, ...]) -> bool:
    if not examples or type == "list":
        return not examples
    return any(may_be_link(text) if type in LINKS else values.find(type, text) for text in examples)


@lru_cache(maxsize=256)
def _types_named(name: str, is_text: bool) -> list[HeldType]:
    table = language_words("field_names")
    words = list(takewhile(lambda word: word not in table["prepositions"], words_of(name)))
    head = "date" if words[:1] == ["date"] else "".join(words[-1:])
    if head in table["ambiguous"] or "age rating" in meanings_of(name):
        return []
    if type := next((type for type in _HEADED if head in table[type]), None):
        return ["image" if type == "url" and "image" in _types_named(" ".join(words[:-1]), is_text) else type]
    # A `plot_area` that is a number is a surface, but a `service_area` is a place, and an `ip_address` none.
    of_head = set(meanings_of(head)) - ({"area", "address", *_CONCEPTS["number"]} if is_text else set())
    named = [type for type, concepts in _CONCEPTS.items() if concepts & {*meanings_of(name), *of_head}]
    return [*named, "list"] if _PLURAL.search(name) and not name.lower().endswith(tuple(table["singular"])) else named
