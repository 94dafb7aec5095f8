"""Whether two texts or values are the same to a reader."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

from gleanery.heap import learning_cache

SHORTENED = ("...", "…")
"""The endings of a text that is cut short."""
COUNT = re.compile(r"\s*[(\[（]\d{1,4}[)\]）]$")
"""How many records a filter or a section has, after its name."""
_AS_TYPED = str.maketrans("–—‘’“”", "--''\"\"")


def plain_once(text: str) -> str:
    """Without the differences of width, case, spacing, typesetting and edge punctuation."""
    folded = text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_AS_TYPED)
    return "".join(folded.casefold().split()).strip(":|,;-·•¶")


plain = learning_cache(100_000)(plain_once)
"""For a sample, whose texts come again and again. Over a whole site it would keep too many."""


def comparable(value: Any) -> Any:
    """A typed value as something to hash and compare: an amount without its unit, a text in its plain form."""
    if isinstance(value, dict):
        value = value.get("amount")
    if isinstance(value, str):
        return plain_once(value)
    return round(value, 8) if isinstance(value, Decimal) and abs(value) < 1e15 else value


def escaped(text: str) -> str:
    """Return the text as a pattern, with its spaces left plain for whoever reads the recipe."""
    return re.escape(text).replace("\\ ", " ")
