"""Rules that a repair tries beside the learner's own. Each keeps something of the rule that has drifted."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from gleanery.learn.normalise import plain
from gleanery.page.text import squeeze, text_of
from gleanery.page.tree import Element
from gleanery.recipe import Rule
from gleanery.recipe.xpaths import compile_xpath
from gleanery.repair.compare import Visit
from gleanery.schema import Field

_MAX_RULES = 12
_NAME = re.compile(r"[\w-]+")
_NEAREST_HEADING = "preceding::*[self::h2 or self::h3 or self::h4 or self::h5 or self::h6][1]"
_CUTS = {"delimiter", "position", "pattern"}
_FORMATS = {"decimal", "date_order", "currency", "unit"}


def cut_as_before(new: Rule, old: Rule) -> Rule:
    """Take the value out of its new node as the old rule did. What is stored of a shared cell is its whole text."""
    fields = {name: cut_as_before(rule, old.fields.get(name, Rule())) for name, rule in new.fields.items()}
    cuts = old.model_dump(include=_CUTS) if (old.position or old.pattern) and not new.is_blank else {}
    alternatives = tuple(cut_as_before(other, old) for other in new.alternatives)
    return new.model_copy(update=cuts | {"fields": fields, "alternatives": alternatives})


def as_strict_as(new: Rule, old: Rule) -> Rule:
    """Have the new rule refuse the numbers and prices that the old one refused."""
    keys: dict[str, Any] = {
        "fields": {name: as_strict_as(rule, old.fields.get(name, Rule())) for name, rule in new.fields.items()},
        "alternatives": tuple(as_strict_as(other, old) for other in new.alternatives),
    }
    if new.expect and old.expect:
        words = min((each.words for each in (new.expect, old.expect) if each.words is not None), default=None)
        keys["expect"] = new.expect.model_copy(update={"words": words, "price": old.expect.price or new.expect.price})
    return new.model_copy(update=keys)


def in_other_formats(old: Rule, field: Field) -> Iterator[Rule]:
    """Give the old rule with each other order of day and month, and each other decimal mark."""
    rules = [old]
    for order, mark in product((None, "dmy", "mdy"), (None, ".", ",")):
        if (rule := _formatted(old, field, order, mark)) not in rules:
            rules.append(rule)
            yield rule


def _formatted(rule: Rule, field: Field, order: str | None, mark: str | None) -> Rule:
    keys: dict[str, Any] = {"alternatives": tuple(_formatted(way, field, order, mark) for way in rule.alternatives)}
    if field.fields:
        keys["fields"] = {name: _formatted(own, field.fields[name], order, mark) for name, own in rule.fields.items()}
    elif rule.pinned or rule.is_blank:
        return rule
    elif field.type == "date" and order:
        keys["date_order"] = order
    elif field.type in ("money", "number", "area") and mark:
        keys["decimal"] = mark
    return rule.model_copy(update=keys)


def traced_rules(visits: Sequence[Visit], name: str, old: Rule) -> list[Rule]:
    """Propose rules by a class that the values' nodes have on most pages, alone or under the heading they share."""
    showing = [visit for visit in visits if visit.still_shows(name)]
    places = Counter(place for visit in showing for place in dict.fromkeys(_places(visit, name)))
    kept = old.model_dump(include=_FORMATS | (_CUTS if old.position or old.pattern else set()))
    return [
        Rule(xpath=xpath, label=label, confidence=round(count / len(showing), 2), **kept)
        for (xpath, label), count in places.most_common(_MAX_RULES)
        if count >= max(2, len(showing) / 2)
    ]


def _places(visit: Visit, name: str) -> Iterator[tuple[str, str | None]]:
    texts = {plain(said.text) for said in visit.expected(name)}
    for node in visit.now.page.document.select("body [class]"):
        if plain(node.text) in texts or (len(node.text) < 200 and plain(text_of(node)) in texts):
            headings = compile_xpath(_NEAREST_HEADING)(node, label="")
            for word in filter(_NAME.fullmatch, (node.attr("class") or "").split()):
                xpath = f"//{node.tag}[has-class('{word}')]"
                yield xpath, None
                for heading in headings if isinstance(headings, list) else ():
                    if isinstance(heading, Element):
                        yield f"{xpath}[{_NEAREST_HEADING}[normalize-space()=$label]]", squeeze(heading.text)
