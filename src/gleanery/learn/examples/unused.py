"""Says which examples a recipe does not bear out, and why."""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gleanery.learn.examples.example import Example
from gleanery.learn.normalise import comparable, plain
from gleanery.page import Page
from gleanery.page.text import lines_of, squeeze
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.extractor import Extractor
from gleanery.recipe.reading import format_of, read
from gleanery.schema import Field

_EDIT = "Give an example from another page too, or edit the recipe."
_LONGEST_QUOTE = 80


def unused_examples(examples: Sequence[Example], pages: Sequence[Page], recipe: Recipe) -> Iterator[str]:
    for example in examples:
        page = next((page for page in pages if example.is_of(page)), None)
        if page is None:
            yield f"{example.where}: {example.page or example.url} is not among the pages, so it was not used."
            continue
        records = Extractor(recipe).records(page)
        for field, given in _given_in(example.fields, recipe.schema.fields):
            got, texts = (
                [value for part in parts for known, value in _values_in(part, recipe.schema.fields) if known is field]
                for parts in ([record.data for record in records], [record.text for record in records])
            )
            typed = [_typed(field, each, recipe, page) for each in given]
            missed = [pair for pair in zip(given, typed, strict=True) if not _is_among(field, pair, (*got, *texts))]
            if not given and got and len(records) == 1:
                yield f'{example.where}: the page has no "{field.name}", but its rule reads "{texts[0]}" there. {_EDIT}'
            elif missed and (field.many or len(missed) == len(given)):  # the others are other spellings of one value
                text, value = missed[0]
                reason = _reason(field, str(text), value, page, texts, len(records))
                yield f'{example.where}: "{text}" for the field "{field.name}" {reason}'


def _reason(field: Field, given: str, value: Any, page: Page, texts: list[Any], records: int) -> str:
    if not _is_on(page, given):
        nearest = _nearest_text(page, given)
        return "is not on its page." + (f' The nearest text there is "{nearest}".' if nearest else "")
    if value is None:
        return f"cannot be read as {'its pattern or choices' if field.type == 'text' else field.type}."
    if not texts:
        return "is on its page, but no rule was found for it. Write one in the recipe."
    if records > 1:
        return f"is on its page, but in none of the {records} records that are read there. {_EDIT}"
    quote = ", ".join(map(str, texts))[:_LONGEST_QUOTE]
    return f'is on its page, but the best rule reads "{quote}". {_EDIT}'


def _typed(field: Field, given: Any, recipe: Recipe, page: Page) -> Any:
    rule = recipe.fields.get(field.name, Rule())
    return read(field, given, format_of(rule, recipe.language), page) if isinstance(given, str) else given


def _is_among(field: Field, forms: Sequence[Any], got: Sequence[Any]) -> bool:
    """A date may be given without the time that the page adds."""
    mine, theirs = {comparable(form) for form in forms if form is not None}, set(map(comparable, got))
    days = {str(value)[: len("2024-03-07")] for value in theirs} if field.type == "date" else set()
    return not mine.isdisjoint(theirs | days)


def _given_in(record: Mapping[str, Any], fields: Mapping[str, Field]) -> Iterator[tuple[Field, list[Any]]]:
    for name, given in record.items():
        if fields[name].fields:
            for inner in given:
                yield from _given_in(inner, fields[name].fields)
        else:
            yield fields[name], given


def _values_in(record: Mapping[str, Any], fields: Mapping[str, Field]) -> Iterator[tuple[Field, Any]]:
    for name, held in record.items():
        if name not in fields:
            continue
        for value in held if isinstance(held, list) else [held]:
            if value is not None:
                yield from _values_in(value, fields[name].fields) if fields[name].fields else [(fields[name], value)]


def _is_on(page: Page, text: str) -> bool:
    return plain(text) in plain("".join(lines_of(page.document))) or text in page.document.html


def _nearest_text(page: Page, text: str) -> str | None:
    texts = {*lines_of(page.document), *map(squeeze, page.document.stripped_strings)}
    return next(
        iter(difflib.get_close_matches(text, sorted(t for t in texts if len(t) < 4 * len(text) + 20), 1, 0.2)), None
    )
