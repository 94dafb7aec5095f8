"""A page beside what it said before: the material for noticing drift and for repairing it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from gleanery.learn.normalise import comparable, plain_once
from gleanery.page import Page
from gleanery.page.decoding import decode
from gleanery.page.text import lines_of
from gleanery.page.tree import unescape
from gleanery.recipe import Recipe, Record
from gleanery.recipe.extractor import Extractor

_LINE_END = re.compile(r"\n(?!(?<=\d\n)\d)")  # only between two numbers does it matter: a value may span lines
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\(/)")
_TELLING = 80  # characters that are enough to know a long text by
_SHORT = 4  # a shorter text is found anywhere, unless it is a line or a script's value by itself
_LONGEST_LABEL = 40


class FieldValue(NamedTuple):
    value: Any
    """In a form that can be compared."""
    text: str

    @property
    def is_number(self) -> bool:
        return type(self.value) in (int, Decimal)


PageValues = Mapping[str, list[FieldValue]]
"""By dotted path, the values of a plain field in all of a page's records."""
Sales = dict[str, dict[FieldValue, FieldValue | None]]
"""By dotted path, each stored price that is now shown as a former one, with the price to pay if there is one."""


class PageText:
    """Where texts stand on a page, whatever its markup."""

    def __init__(self, page: Page) -> None:
        self.page = page

    @cached_property
    def lines(self) -> list[str]:
        # A tree that is needed for nothing else is not kept.
        page = self.page if self.page.is_parsed else copy(self.page)
        return list(filter(None, map(plain_once, lines_of(page.document, styles=page.styles))))

    def count(self, text: str) -> int:
        """Count how often a reader of the page sees the text."""
        sought = plain_once(text)[:_TELLING]
        return self.lines.count(sought) if len(sought) < _SHORT else _occurrences(sought, self._seen)

    def has(self, text: str) -> bool:
        """Tell whether the text is on the page, also in an attribute or a script."""
        sought = plain_once(text)[:_TELLING]
        if len(sought) < _SHORT:
            return sought in self.lines or bool(re.search(rf'[":]{re.escape(sought)}["}},]', self._source))
        return bool(self.count(text) or _occurrences(sought, self._source))

    def labels_of(self, text: str, reach: int = 1) -> set[str]:
        """Return what stands before it, on its line or on the lines within reach."""
        sought, labels = plain_once(text)[:_TELLING], set()
        for at, line in enumerate(self.lines):
            if line == sought or (len(sought) >= _SHORT and sought in line):
                before = [*self.lines[max(0, at - reach) : at], plain_once(line.partition(sought)[0])]
                labels.update([label for label in before if label][-reach:])
        return {label for label in labels if len(label) <= _LONGEST_LABEL}

    @cached_property
    def _seen(self) -> str:
        return _LINE_END.sub("", "\n".join(self.lines))

    @cached_property
    def _source(self) -> str:
        source = unescape(decode(self.page.body, self.page.content_type))
        return plain_once(_ESCAPE.sub(lambda found: found[2] or chr(int(found[1], 16)), source))


@dataclass(eq=False)
class Visit:
    """A page, with the records that were stored for it and the page that those came from, if it is not new."""

    now: PageText
    records_before: Sequence[Record] = ()
    former: PageText | None = None
    sales: Sales = field(default_factory=dict)
    _last_read: tuple[Recipe, list[Record]] | None = field(default=None, init=False)

    def records(self, recipe: Recipe) -> list[Record]:
        """Return what the recipe reads from the page now. Unless the rules need repair, the page is read only once."""
        if self._last_read is None or self._last_read[0] is not recipe:
            self._last_read = recipe, Extractor(recipe).records(self.now.page)
        return self._last_read[1]

    @cached_property
    def before(self) -> PageValues:
        return page_values(self.records_before)

    def expected(self, path: str) -> list[FieldValue]:
        """List the field's stored values, with the price to pay in the place of each that is now a former price."""
        sales = self.sales.get(path, {})
        return [value for said in self.before.get(path, ()) if (value := sales.get(said, said))]

    def still_shows(self, path: str) -> bool:
        """Most of the field's expected values are somewhere on the page."""
        said = self.expected(path)
        return 2 * sum(self.now.has(each.text) for each in said) > len(said)


def page_values(records: Sequence[Record]) -> PageValues:
    values = defaultdict(list)
    for record in records:
        for path, said in _leaves(record.data, record.text, ""):
            values[path].append(said)
    return dict(values)


def values_in(values: PageValues, path: str) -> set[Any]:
    return {said.value for said in values.get(path, ())}


def _leaves(data: Any, text: Any, path: str) -> Iterator[tuple[str, FieldValue]]:
    if isinstance(text, dict):
        for name, shown in text.items():
            yield from _leaves(data[name], shown, f"{path}.{name}" if path else name)
    elif isinstance(text, list):
        for value, shown in zip(data, text, strict=True):
            yield from _leaves(value, shown, path)
    elif data is not None:
        yield path, FieldValue(comparable(data), text)


def _occurrences(sought: str, text: str) -> int:
    """Count the places where it stands, other than as a part of a longer number."""
    count, at = 0, text.find(sought)
    while sought and at >= 0:
        end = at + len(sought)
        runs_on = sought[-1].isdigit() and text[end : end + 1].isdigit() and len(sought) < _TELLING
        count += not (runs_on or (sought[0].isdigit() and text[at - 1 : at].isdigit()))
        at = text.find(sought, end)
    return count
