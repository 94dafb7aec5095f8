"""Prints what `get` found: as a table for people, or as JSON Lines, CSV or Markdown."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from gleanery.cli.output.terminal import printable, shown
from gleanery.recipe import Record
from gleanery.schema import Field, Schema
from gleanery.schema.layout import PARTS
from gleanery.values.json import dumps

_WIDTH_IN_A_PIPE = 200
_NARROWEST_COLUMN = 12
_LONGEST_CELL = 300
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_records(records: Sequence[Record], schema: Schema, format: str) -> None:
    if format == "table":
        _print_table(records, schema)
    elif format == "csv":
        from gleanery.store.export.csv_file import write_rows  # the database layer is slow to import

        rows = [dict(_cells(record.data, schema.fields.values())) for record in records]
        write_rows(list(rows[0]), (row.values() for row in rows), sys.stdout.buffer)
    else:
        print(*(dumps(record.as_dict(exact=True)) for record in records), sep="\n")


def print_markdown(markdown: str) -> None:
    """Print it without control characters: a page's text must not steer the terminal."""
    print(_CONTROL_CHARACTER.sub("", markdown), end="")


def _cells(data: dict[str, Any], fields: Iterable[Field], prefix: str = "") -> Iterable[tuple[str, Any]]:
    """Money and areas have a column for each part, as in an export. A list stays in one cell."""
    for field in fields:
        name, value = prefix + field.name, data.get(field.name)
        if field.fields and not field.many:
            yield from _cells(value or {}, field.fields.values(), f"{name}.")
        elif field.type in PARTS and not field.many:
            yield from ((f"{name}_{part}", (value or {}).get(part)) for part in PARTS[field.type])
        else:
            yield name, value


def _print_table(records: Sequence[Record], schema: Schema) -> None:
    """Print the records as a table.

    A list has a row for each record. One record, or records too wide for that, have a row for each field.
    """
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(
        markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else _WIDTH_IN_A_PIPE
    )
    names = list(map(printable, schema.fields))
    rows = [[_cell(record.data[name], field) for name, field in schema.fields.items()] for record in records]
    if len(rows) > 1 and len(names) * _NARROWEST_COLUMN <= console.width:
        table = Table(*(Column(name, overflow="fold") for name in names), box=box.SIMPLE_HEAD, show_edge=False)
        for row in rows:
            table.add_row(*row)
    else:
        table = Table(Column(style="bold"), Column(overflow="fold"), box=None, show_header=False)
        for number, row in enumerate(rows):
            if number:
                table.add_row()
            for name, cell in zip(names, row, strict=True):
                table.add_row(name, cell)
    console.print(table)


def _cell(value: Any, field: Field) -> str:
    text = printable(_text(value, field))
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"


def _text(value: Any, field: Field) -> str:
    if isinstance(value, list) and value:
        return ("; " if field.fields else ", ").join(_text(item, field) for item in value)
    if isinstance(value, dict) and field.fields:
        return ", ".join(_text(value[name], inner) for name, inner in field.fields.items() if value[name] is not None)
    return shown(value, [])
