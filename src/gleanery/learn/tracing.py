"""Rules traced from where a field's former values now stand, for markup in which the learner sees no column."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from gleanery.learn.comparing import Visit
from gleanery.learn.matching import plain
from gleanery.page.text import squeeze, text_of
from gleanery.page.tree import Element
from gleanery.recipe import Rule
from gleanery.recipe.xpaths import compile_xpath

_MOST_RULES = 12
_NAME = re.compile(r"[\w-]+")
_NEAREST_HEADING = "preceding::*[self::h2 or self::h3 or self::h4 or self::h5 or self::h6][1]"


def traced_rules(visits: Sequence[Visit], name: str, old: Rule) -> list[Rule]:
    """By a class that the values' nodes have on most of the pages, alone or under the heading that they share."""
    showing = [visit for visit in visits if visit.still_shows(name)]
    places = Counter(place for visit in showing for place in dict.fromkeys(_places(visit, name)))
    formats = old.model_dump(include={"decimal", "date_order", "currency", "unit"})
    return [
        Rule(xpath=xpath, label=label, confidence=round(count / len(showing), 2), **formats)
        for (xpath, label), count in places.most_common(_MOST_RULES)
        if count >= max(2, len(showing) / 2)
    ]


def _places(visit: Visit, name: str) -> Iterator[tuple[str, str | None]]:
    texts = {plain(said.text) for said in visit.before[name]}
    for node in visit.now.page.document.select("body [class]"):
        if plain(node.text) in texts or (len(node.text) < 200 and plain(text_of(node)) in texts):
            headings = compile_xpath(_NEAREST_HEADING)(node, label="")
            for word in filter(_NAME.fullmatch, (node.attr("class") or "").split()):
                xpath = f"//{node.tag}[has-class('{word}')]"
                yield xpath, None
                for heading in headings if isinstance(headings, list) else ():
                    if isinstance(heading, Element):
                        yield f"{xpath}[{_NEAREST_HEADING}[normalize-space()=$label]]", squeeze(heading.text)
