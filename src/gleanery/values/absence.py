"""Texts that stand where a value would."""

import re
from functools import cache

from gleanery.values.folding import phrase_of
from gleanery.values.glossary import glossary_of

_LONGEST = 40
_UNFILLED = re.compile(r"\{\{[\w .|-]+\}\}|\$\{[\w.]+\}")  # in the template from which a script makes further cards


def is_none(text: str) -> bool:
    """Whether the text says that there is nothing to pay or count: なし, keine, free."""
    return len(text) <= _LONGEST and phrase_of(text) in glossary_of(None).lexicon("none").meanings


def is_placeholder(text: str) -> bool:
    """Whether the text says that the value is not stated: a dash, N/A, Thỏa thuận, auf Anfrage."""
    if len(text) > _LONGEST:
        return False
    if _UNFILLED.fullmatch(text):
        return True
    phrase = phrase_of(text)
    is_listed = phrase in glossary_of(None).lexicon("placeholders").meanings
    return is_listed or not phrase.strip("-_?/.*・… ") or _patterns("no_text").fullmatch(phrase) is not None


def is_withheld(text: str) -> bool:
    """Unlike a dash, "Price on request" shows that this is the value's place, and that the page has no other."""
    return is_placeholder(text) and sum(map(str.isalpha, text)) > 2


def stands_for_more(text: str) -> bool:
    """Whether the text stands for the rest of a list: "See all", "+3 more", もっと見る."""
    return len(text) <= _LONGEST and _patterns("more_items").fullmatch(phrase_of(text).strip("»›>→… ")) is not None


@cache
def _patterns(key: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in glossary_of(None).meanings(key)))
