"""Tells the ids and paths that a site's code uses from the names that its readers see."""

import re

from gleanery.learn.columns.column import CellSource, Column
from gleanery.learn.vocabulary import words_of
from gleanery.schema import Field
from gleanery.values.glossary import glossary_of

_FOR_MACHINES = re.compile(r"(?:https?:)?/\S+|\d+|[\da-fA-F-]{16,}")


def is_identifier_for_name(field: Field, column: Column) -> bool:
    """Whether a text field that asks for no id or link would get one from an attribute, a script or the URL."""
    first = column.first
    if first.source < CellSource.ATTRIBUTE or field.type != "text" or field.pattern or field.choices:
        return False
    identifying = glossary_of("en").lexicon("id_fields").meanings
    if any(word in identifying for word in words_of(field.name)) or any(map(_FOR_MACHINES.fullmatch, field.examples)):
        return False
    if first.source == CellSource.URL:
        return not first.names or first.text.isdigit()
    texts = column.texts
    if not all(map(_FOR_MACHINES.fullmatch, texts)):
        return False
    # A number is an id if its key says so, or names another thing (`developer: 77362`) with more digits than a year.
    is_long = first.source in (CellSource.ATTRIBUTE, CellSource.SCRIPT) and all(len(text) > 4 for text in texts)
    return not texts[0].isdigit() or is_long or "id" in words_of(first.names)
