"""Knows the commonest change of a record, a number edited where it stands, which needs no check for drift."""

import re

from gleanery.page import Page
from gleanery.repair.compare import FieldValue, PageValues
from gleanery.repair.drift import TIMES_AS_LARGE

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_DIGITS = re.compile(r"\d+")
_REACH = 100  # characters on each side of a number, which hold its label and any price beside it

_Setting = tuple[str, str]


def all_text_of(page: Page) -> str:
    return "\n".join(page.document.stripped_strings)


def is_routine_change(now: PageValues, text: str, before: PageValues, former_text: str) -> bool:
    """Tell whether only numbers have changed, each by a likely amount, and every number stands among the same words.

    The texts are from `all_text_of`. Dates don't count: a swap of day and month shows only over many pages.
    """
    if {path: len(said) for path, said in now.items()} != {path: len(said) for path, said in before.items()}:
        return False
    pairs = [pair for path in now for pair in zip(now[path], before[path], strict=True)]
    if not all(new == old or _is_likely_edit(new, old) for new, old in pairs):
        return False
    return all(_has_kept_its_place(new, text, old, former_text) for new, old in pairs if new.is_number)


def _is_likely_edit(new: FieldValue, old: FieldValue) -> bool:
    if not (new.is_number and old.is_number) or _DIGITS.sub("0", new.text) != _DIGITS.sub("0", old.text):
        return False
    smaller, larger = sorted((new.value, old.value))
    return bool(larger <= TIMES_AS_LARGE * smaller)


def _has_kept_its_place(new: FieldValue, text: str, old: FieldValue, former_text: str) -> bool:
    """The new number stands only where the old one did, and the old one has not moved to a further place."""
    places, former_places = _settings_of(new, text), _settings_of(old, former_text)
    if not places or not places <= former_places:
        return False
    return new == old or _settings_of(old, text) <= former_places - places


def _settings_of(said: FieldValue, text: str) -> set[_Setting]:
    """Give the words before and after each place of the value's first number, whatever other numbers they have."""
    if not (number := _NUMBER.search(said.text)):
        return set()
    settings, start = set(), text.find(number[0])
    while start >= 0:
        end = start + len(number[0])
        before, after = text[max(0, start - 2 * _REACH) : start], text[end : end + 2 * _REACH]
        if not (before[-1:].isdecimal() or after[:1].isdecimal()):
            settings.add((_DIGITS.sub("0", before)[-_REACH:], _DIGITS.sub("0", after)[:_REACH]))
        start = text.find(number[0], end)
    return settings
