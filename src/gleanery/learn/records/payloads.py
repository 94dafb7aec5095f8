"""Learns nested records from the arrays in a page's embedded data, such as a shop's variants."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from gleanery.page import Page
from gleanery.page.embedded import SCRIPT
from gleanery.page.json.tree import html_of
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.extractor import Extractor
from gleanery.schema import Field, Schema

_CHANGING_KEY = re.compile(r"\d{3}|/|^\d+$|^\[")
_STEM = 5  # letters, so that `variants` meets `variations`
_MAX_PATHS = 3
_MAX_STEPS = 20_000


def with_embedded_lists(
    recipe: Recipe, pages: Sequence[Page], learn: Callable[[Sequence[Page], Schema], Recipe], but_for: set[str]
) -> Recipe:
    """Give each list of nested records an array of the embedded data, where that has more values than the markup."""
    for name, field in recipe.schema.fields.items():
        if recipe.is_list or not (field.fields and field.many) or name in but_for:
            continue
        if (present := recipe.fields.get(name)) and any(rule.pinned for rule in (present, *present.fields.values())):
            continue
        paths = Counter(path for page in pages for path in set(_arrays_for(field, page)))
        for path in sorted(paths, key=lambda path: (-paths[path], len(path), path))[:_MAX_PATHS]:
            arrays = [(page.url, items) for page in pages if (items := page.embedded.records(path))]
            lists = [Page(f"<main>{html_of(items)}</main>".encode(errors="replace"), url) for url, items in arrays]
            found = learn(lists, Schema(name=name, fields=field.fields, per_page="many"))
            rule = Rule(data=path, fields=found.fields, confidence=(found.records or Rule()).confidence)
            other = replace(recipe, fields=recipe.fields | {name: rule})
            recipe = max(recipe, other, key=lambda each: _count_values(each, name, pages))
    return recipe


def _count_values(recipe: Recipe, name: str, pages: Sequence[Page]) -> int:
    records = (record for page in pages for record in Extractor(recipe).records(page))
    return sum(len(child) for record in records for child in record.text.get(name, ()))


def _arrays_for(field: Field, page: Page) -> Iterator[str]:
    """Yield the paths of the arrays of objects that are named like the field.

    Its keys alone are no proof: a list of other products has a name and a price too.
    """
    stems = {_folded(word)[:_STEM] for word in (field.name, field.table or "", *field.labels)} - {""}
    pending: list[tuple[tuple[str, ...], Any]] = [
        ((SCRIPT, name), value) for name, values in page.embedded.state.items() for value in values
    ]
    for _ in range(_MAX_STEPS):
        if not pending:
            return
        path, item = pending.pop()
        if isinstance(item, dict):
            pending += [((*path, "*" if _CHANGING_KEY.search(key) else key), value) for key, value in item.items()]
        elif isinstance(item, list) and item and isinstance(item[0], dict):
            if any(stem in _folded(path[-1]) for stem in stems):
                yield "/".join(path)
            elif len(item) == 1:  # in a longer one, each object is another record with lists of its own
                pending.append((path, item[0]))


def _folded(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
