"""Keeps a relearned recipe from reading less than the one that it replaces."""

from collections.abc import Sequence
from dataclasses import replace

from gleanery.learn.align.choose_pages import spread
from gleanery.learn.examples.example import Example
from gleanery.learn.trials import run_trial
from gleanery.page import Page
from gleanery.recipe import Recipe, Record

_PAGES_COMPARED = 24
_MUCH_WORSE = 0.6


def no_worse_than(previous: Recipe, recipe: Recipe, pages: Sequence[Page], examples: Sequence[Example]) -> Recipe:
    """Return the recipe with the previous rule for each field that it reads much less well on these pages.

    An example, or a change to the schema, may be meant to empty a field, and so is never overruled.
    """
    if previous.schema != recipe.schema or previous.is_list != recipe.is_list:
        return recipe
    some = spread(pages, _PAGES_COMPARED)
    before, after = run_trial(previous, some), run_trial(recipe, some)
    if recipe.is_list and _selection(previous) != _selection(recipe):  # the fields' rules are relative to it
        is_worse = not examples and after.completeness < _MUCH_WORSE * before.completeness
        return previous if is_worse else recipe
    exemplified = {name for example in examples for name in example.fields}
    kept = {
        name: previous.fields[name]
        for name, share in before.found.items()
        if name not in exemplified
        and after.found[name] < _MUCH_WORSE * share
        and not _now_anothers(name, before.records, after.records)
    }
    return replace(recipe, fields=recipe.fields | kept)


def _selection(recipe: Recipe) -> object:
    return recipe.records and (recipe.records.xpath, recipe.records.span, recipe.records.each)


def _now_anothers(name: str, before: list[list[Record]], after: list[list[Record]]) -> bool:
    """Whether the field's former values have gone to another field, as when an example showed a mix-up."""
    pairs = [(old[0], new[0]) for old, new in zip(before, after, strict=True) if old and new and name in old[0].text]
    moved = sum(
        any(value == old.data[name] != old.data.get(other) for other, value in new.data.items()) for old, new in pairs
    )
    return 2 * moved > len(pairs)
