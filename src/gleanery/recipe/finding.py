"""Finds one field's values by its rule, as far as they are what the rule expects."""

from typing import Any, NamedTuple

from gleanery.page import Page
from gleanery.page.tree import Element, Node
from gleanery.recipe.cutting import cut
from gleanery.recipe.expect.look import in_language, stray_words
from gleanery.recipe.expect.price import PriceReader
from gleanery.recipe.expect.region import Objection, blocks_around, objection_to
from gleanery.recipe.expect.row import realigned
from gleanery.recipe.expect.zero import is_filler
from gleanery.recipe.holding import LINKS, as_held, joined, wording_of
from gleanery.recipe.reading import format_of, read
from gleanery.recipe.rule import Rule
from gleanery.recipe.selecting import Place, places_at
from gleanery.schema import Field
from gleanery.values import Format
from gleanery.values.absence import stands_for_more
from gleanery.values.prices import names_a_price
from gleanery.values.ranges import at_end, end_named

_LONGEST_SOURCE_TEXT = 200  # where a value is a small part of a longer node, its own text is kept instead
_LONGEST_LABEL = 45
_LABEL_TAGS = frozenset({"h2", "h3", "h4", "h5", "h6", "dt", "label"})
_TWIN_BEFORE = "preceding-sibling::*[1][name()=$tag][string(@class)=$kind][normalize-space()=$label]"


class Found(NamedTuple):
    value: Any
    text: str
    """What is kept as the value's source."""
    part: str
    """What the rule cut out of its node."""
    element: Element | None


def found_by(field: Field, rule: Rule, page: Page, scope: Node, language: str) -> list[Found]:
    """Apply one rule, without its alternatives."""
    format, held = format_of(rule, language), as_held(field, rule)
    if rule.expect and rule.expect.language:
        format = in_language(format, rule.expect.language, page.declared_language)
    found = _found_as(held, rule, page, scope, format)
    if held.many and found and stands_for_more(found[-1].part):
        found.pop()
    if found and held.many and not field.many:
        text = joined([one.value for one in found])
        return [found[0]._replace(value=text, text=text)]
    if held is field or held.type in (*LINKS, "address"):  # those are texts already
        return found
    return [own for one in found if (own := _as_own_type(one, field, held, page, format)).value is not None]


def _as_own_type(found: Found, field: Field, held: Field, page: Page, format: Format) -> Found:
    wording = wording_of(held.type, found.value, (found.part, found.text), format).replace("\n", " ")
    if field.type == "text":
        return found._replace(value=read(field, wording, format, page), text=wording)
    # The number in 平成10年 is not its year.
    return found if held.type == "year" else found._replace(value=read(field, wording, format, page))


def _found_as(field: Field, rule: Rule, page: Page, scope: Node, format: Format) -> list[Found]:
    expect = rule.expect
    if expect and expect.row and rule.xpath:
        if not (moved := realigned(rule, page, scope)):
            return []
        rule = moved
    found: list[Found] = []
    for place in places_at(rule, page, scope):
        objection = _objection(field, rule, place, page, scope) if expect else None
        if objection and not (objection == "struck" and expect and expect.price):
            continue
        parts = cut(rule, place.text)
        shown = place.text if len(parts) == 1 and len(place.text) <= _LONGEST_SOURCE_TEXT else None
        is_refused = False
        for part in parts:
            if (value := read(field, part, format, page)) is None or is_filler(value, field, rule, page, format):
                continue
            one: Found | None = Found(value, (shown or part).replace("\n", " "), part, place.element)
            if one and expect:
                one = _as_expected(one, field, rule, place, page, scope, format, is_struck=bool(objection))
            found += [one] if one else []
            is_refused = not one and bool(objection)
        if parts and not field.many and not is_refused:
            break  # a later node may be a neighbour's
    return found


def _objection(field: Field, rule: Rule, place: Place, page: Page, scope: Node) -> Objection | None:
    assert rule.expect
    if not (place.element and rule.expect.within):
        return None
    if rule.label and not rule.side and _is_next_label(place, rule.label):
        return "label"
    objection = objection_to(blocks_around(place.element, page, scope), rule.expect.within, page, scope)
    return None if objection == "hidden" and (field.many or place.is_attribute) else objection


def _is_next_label(place: Place, label: str) -> bool:
    """Where a value is left out, what follows its label is another label, or a heading of the same rank."""
    if len(place.text) > _LONGEST_LABEL or not (element := place.element):
        return False
    if place.text.endswith((":", "：")):
        return True
    is_heading = element.tag in _LABEL_TAGS and not (place.is_attribute or place.is_loose_text)
    return is_heading and bool(
        element.xpath(_TWIN_BEFORE, label=label, tag=element.tag, kind=element.attr("class") or "")
    )


def _as_expected(
    found: Found, field: Field, rule: Rule, place: Place, page: Page, scope: Node, format: Format, *, is_struck: bool
) -> Found | None:
    expect = rule.expect
    assert expect
    if expect.price and isinstance(found.value, dict):
        element = None if place.is_attribute else place.element
        reader = PriceReader(page, scope, format, is_alone=expect.alone)
        if element and (found.part != place.text or place.is_loose_text):
            own = reader.tag_of_part(element, found.part)
            element = element if is_struck or place.is_loose_text else None
        else:
            own = reader.tag(element, found.part)
        if own:
            needs_tax = expect.price != "net" and names_a_price(field.name)
            if not (tag := reader.to_pay(own, element, is_struck=is_struck, needs_tax=needs_tax)):
                return None
            text = found.text if tag.text == found.part else tag.text.replace("\n", " ")
            return found._replace(value=at_end(tag.price.money, end_named(field.name)[0]), text=text)
    if is_struck or (expect.words is not None and (stray_words(field.type, found.part, format) or 0) > expect.words):
        return None
    return found
