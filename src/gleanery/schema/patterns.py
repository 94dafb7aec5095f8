"""The regular expressions that users write in schemas and recipes, run under a time limit."""

import math
import re
from functools import lru_cache
from typing import TYPE_CHECKING

from gleanery.errors import InputError

if TYPE_CHECKING:
    from regex import Pattern

_MAX_SECONDS = 1.0
_MAX_REPEATS = 100_000  # the engine spells out each repeat that must match
_COUNTED = re.compile(r"(\)?)\{(\d+)")


def pattern_mistake(pattern: str) -> str | None:
    """Say why this is no regular expression that can be run, if it isn't."""
    try:
        re.compile(pattern)
    except (re.error, OverflowError) as error:
        return str(error)
    except RecursionError:
        return "it is nested too deeply"
    counts = [(bool(group), int(count) or 1) for group, count in _COUNTED.findall(pattern)]
    of_groups = math.prod(count for is_group, count in counts if is_group)
    if of_groups * max((count for is_group, count in counts if not is_group), default=1) > _MAX_REPEATS:
        return f"it asks for more than {_MAX_REPEATS:,} repeats"
    return None


def first_match(pattern: str, text: str) -> str:
    """Return the pattern's first group, or else its match, or else an empty text."""
    try:
        found = _compiled(pattern).search(text, timeout=_MAX_SECONDS)
    except TimeoutError:
        raise InputError(
            f"The pattern '{pattern}' takes too long on the text {text[:60]!r}. "
            "A repeat within a repeat, as in (a+)+, is the usual cause. Simplify it in the schema or the recipe."
        ) from None
    return (found[1 if found.re.groups else 0] or "") if found else ""


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> "Pattern[str]":
    import regex  # slow to import; unlike `re`, it can be stopped

    return regex.compile(pattern)
