"""The files that users give examples in: JSON Lines, a table, or a page with marks."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from gleanery.errors import InputError, as_known
from gleanery.files.sheets import SHEET_ENDINGS, Row, read_sheets
from gleanery.files.text import read_text
from gleanery.learn.examples.annotated_html import annotated_records
from gleanery.learn.examples.example import Example, check_names
from gleanery.page.archives.saved import PAGE_ENDINGS, read_pages
from gleanery.schema import Field, Schema

_FORM = '{"page": "0001.html", "fields": {"price": ["7.5万円"]}}'
_PLACES = ("page", "url")
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]]*")
_BETWEEN_ITEMS = re.compile(r"\n| \| ")


def load_examples(path: Path, schema: Schema) -> list[Example]:
    name = path.name.lower()
    read = _in_table if name.endswith(SHEET_ENDINGS) else _in_marked_page if name.endswith(PAGE_ENDINGS) else _in_json
    examples = list(read(path, schema))
    for example in examples:
        check_names(example.fields, schema.fields, example.where)
    return examples


def _in_marked_page(path: Path, schema: Schema) -> Iterator[Example]:
    [page] = read_pages([path])
    for record in annotated_records(page, schema):
        yield Example(record, None if page.url else str(path), page.url, str(path), marked=page)


def _in_json(path: Path, schema: Schema) -> Iterator[Example]:
    """An editor may have spread each object over several lines, or put them all in a list."""
    text, decoder = read_text(path), json.JSONDecoder(parse_float=Decimal)
    if (at := _next_object(text, 0)) == len(text):
        raise InputError(f"{path}: this file is empty. Each line is one example: {_FORM}")
    while at < len(text):
        where = f"{path}:{text.count(chr(10), 0, at) + 1}"
        try:
            line, end = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{where}: this line is not JSON ({error}). Each line is one example: {_FORM}") from None
        yield _of_object(line, schema, where)
        at = _next_object(text, end)


def _next_object(text: str, at: int) -> int:
    between = _BETWEEN_OBJECTS.match(text, at)
    return between.end() if between else at


def _of_object(line: Any, schema: Schema, where: str) -> Example:
    keys = {as_known(key, (*_PLACES, "fields")): line[key] for key in line} if isinstance(line, dict) else {}
    if not isinstance(keys.get("fields"), dict):
        raise InputError(f'{where}: an example needs "fields", as in {_FORM}')
    page, url = (str(keys.get(key) or "").strip() for key in _PLACES)
    if not page and not url:
        raise InputError(f'{where}: an example needs a "page" or a "url", as in {_FORM}')
    return _example(keys["fields"], schema, page, url, where)


def _in_table(path: Path, schema: Schema) -> Iterator[Example]:
    """A row is an example. One that names no page goes on with the page above."""
    heading, rows = _table_in(path)
    names = [as_known(str(cell), _PLACES) for cell in heading.cells]
    places = {name: names.index(name) for name in _PLACES if name in names}
    if "page" in places and "url" in schema.fields:
        places.pop("url", None)
    page = url = ""
    for row in rows:
        where = f"{path}:{row.number}"
        if any(cell != "" for cell in row.cells[len(names) :]):
            raise InputError(f"{where}: the row has more cells than there are headings. Put quotes around each value.")
        named = [str(row.cell(places[name])) if name in places else "" for name in _PLACES]
        page, url = named if any(named) else (page, url)
        if not page and not url:
            raise InputError(f"{where}: the row names no page.")
        fields: dict[str, list[Any]] = {}
        for column, cell in enumerate(row.cells):
            if cell != "" and column not in places.values() and names[column]:
                _put(cell, str(heading.cells[column]), fields, schema.fields)
        if fields:
            yield _example(fields, schema, page, url, where)


def _table_in(path: Path) -> tuple[Row, list[Row]]:
    for rows in read_sheets(path):
        for at, row in enumerate(rows):
            cells = [as_known(str(cell), _PLACES) for cell in row.cells if cell != ""]
            if len(cells) > 1 and not set(cells).isdisjoint(_PLACES):
                if not rows[at + 1 :]:
                    raise InputError(f"{path}:{row.number}: there is no example under these headings.")
                return row, rows[at + 1 :]
    raise InputError(f'{path}: there are no headings. Head one column "page" or "url", and the others by field.')


def _put(cell: str | Decimal, heading: str, record: dict[str, list[Any]], known: dict[str, Field]) -> None:
    """Under `cast.name`, the cell belongs to the row's one nested record."""
    name = as_known(heading, known)
    outer, dot, inner = heading.partition(".")
    if name not in known and dot and (outer := as_known(outer, known)) in known and known[outer].fields:
        _put(cell, inner, record.setdefault(outer, [{}])[0], known[outer].fields)
    elif isinstance(cell, str) and name in known and known[name].many:
        record.setdefault(name, []).extend(map(_or_none, _BETWEEN_ITEMS.split(cell)))
    else:
        record.setdefault(name, []).append(_or_none(cell))


def _or_none(cell: str | Decimal) -> str | Decimal | None:
    return None if str(cell).casefold() == "null" else cell


def _example(fields: dict[str, Any], schema: Schema, page: str, url: str, where: str) -> Example:
    if "://" in page:
        page, url = "", url or page
    return Example(_listed(fields, schema.fields), page or None, url or None, where)


def _listed(fields: dict[str, Any], known: dict[str, Field]) -> dict[str, list[Any]]:
    def single(value: Any, name: str) -> Any:
        if isinstance(value, dict):
            return _listed(value, known[name].fields if name in known else {})
        return Decimal(value) if type(value) in (int, Decimal) else str(value).strip()

    listed: dict[str, list[Any]] = {}
    for written, given in fields.items():
        name = as_known(written, known)
        values = [single(value, name) for value in (given if isinstance(given, list) else [given]) if value is not None]
        listed.setdefault(name, []).extend(value for value in values if value != "")
    return listed
