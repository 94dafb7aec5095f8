"""Texts that stand where a value would."""

import re

from gleanery.values.folding import phrase_of
from gleanery.values.glossary import glossary_of

_LONGEST = 30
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
    return not phrase.strip("-_?/.*・… ") or phrase in glossary_of(None).lexicon("placeholders").meanings
