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


def unused_examples(examples: Sequence[Example], pages: Sequence[Page], recipe: Recipe) -> Iterator[str]:
    for example in examples:
        page = next((page for page in pages if example.is_of(page)), None)
        if page is None:
            yield f"{example.where}: {example.page or example.url} is not among the pages, so it was not used."
            continue
        records = Extractor(recipe).records(page)
        extracted = {
            (field.name, comparable(value))
            for record in records
            for part in (record.data, record.text)
            for field, value in _values_in(part, recipe.schema.fields)
        }
        for field, given in _values_in(example.fields, recipe.schema.fields):
            value = read(field, given, format_of(Rule(), recipe.language), page) if isinstance(given, str) else given
            if not extracted.isdisjoint((field.name, comparable(form)) for form in (given, value)):
                continue
            where = f'{example.where}: "{given}" for the field "{field.name}"'
            if not _is_on(page, str(given)):
                nearest = _nearest_text(page, str(given))
                yield f"{where} is not on its page." + (f' The nearest text there is "{nearest}".' if nearest else "")
            elif value is None:
                yield f"{where} cannot be read as {'its pattern or choices' if field.type == 'text' else field.type}."
            elif not any(name == field.name for name, _ in extracted):
                yield f"{where} is on its page, but no rule was found for it. Write one in the recipe."


def _values_in(record: Mapping[str, Any], fields: Mapping[str, Field]) -> Iterator[tuple[Field, Any]]:
    for name, held in record.items():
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
