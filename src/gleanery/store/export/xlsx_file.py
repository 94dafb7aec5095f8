"""An Excel workbook with a sheet for each table."""

import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from gleanery.store.export.flat import FlatTable, joined
from gleanery.values.json import dumps

ROWS_IN_A_SHEET = 1_048_576

_LONGEST_TEXT = 32_767
_LONGEST_NAME = 31
_SURE_DIGITS = 15
_NOT_IN_A_NAME = re.compile(r"[\[\]:*?/\\']")


def write_xlsx(tables: Iterable[FlatTable], stream: BinaryIO) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        # Not straight into the stream: after a failed write the library tries again, with a traceback, as we exit.
        book = _Book(path := Path(scratch, "book.xlsx"))
        for table in tables:
            book.add(table)
        book.close()
        with path.open("rb") as written:
            shutil.copyfileobj(written, stream)
    return [
        f"{place}: {cells:,} texts were cut to the {_LONGEST_TEXT:,} characters that a cell holds. CSV has them."
        for place, cells in book.cut.items()
    ]


class _Book:
    def __init__(self, path: Path) -> None:
        self.cut: Counter[str] = Counter()
        options = {"constant_memory": True, "tmpdir": path.parent, "remove_timezone": True, "use_zip64": True}
        self._book = Workbook(path, options)
        self._heading = self._book.add_format({"bold": True})
        self._time = self._book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self._plain = self._book.add_format()
        self._names = {"history"}  # Excel keeps that name for itself

    def add(self, table: FlatTable) -> None:
        """A table that is too long for one sheet goes on in the next."""
        sheet, number = self._new_sheet(table), 0
        for row in table.rows():
            if (number := number + 1) == ROWS_IN_A_SHEET:
                sheet, number = self._new_sheet(table), 1
            for index, value in enumerate(row):
                if value is not None and not self._write(sheet, number, index, value):
                    self.cut[f"{table.name}.{table.columns[index].name}"] += 1

    def close(self) -> None:
        try:
            self._book.close()
        except FileCreateError as error:
            raise error.args[0] from None

    def _new_sheet(self, table: FlatTable) -> Any:
        name = next(name for name in _names_for(table.name) if name.lower() not in self._names)
        self._names.add(name.lower())
        sheet = self._book.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        for index, column in enumerate(table.columns):
            sheet.set_column(index, index, 20 if column.kind in ("text", "time") else max(10, len(column.name) + 2))
            sheet.write_string(0, index, column.name, self._heading)
        return sheet

    def _write(self, sheet: Any, row: int, column: int, value: Any) -> bool:
        """Whether the cell took the whole value. Text is written as text, so it is never a formula or a link."""
        if isinstance(value, bool):
            sheet.write_boolean(row, column, value)
        elif isinstance(value, datetime):
            sheet.write_datetime(row, column, value, self._time)
        elif not isinstance(value, str | list) and len(dumps(value).replace(".", "").strip("-0")) <= _SURE_DIGITS:
            sheet.write_number(row, column, float(value))
        else:
            text = value if isinstance(value, str) else joined(value if isinstance(value, list) else [value])
            kept = text.encode("utf-16-le")[: 2 * _LONGEST_TEXT].decode("utf-16-le", "ignore")
            if kept.startswith("<r>") and kept.endswith("</r>"):
                # The library would copy such a text into the sheet as its own markup.
                sheet.write_rich_string(row, column, kept[:1], self._plain, kept[1:])
            elif kept:
                sheet.write_string(row, column, kept)
            return kept == text
        return True


def _names_for(table: str) -> Iterator[str]:
    name = _NOT_IN_A_NAME.sub("_", table)
    yield name[:_LONGEST_NAME]
    for number in count(2):
        yield f"{name[: _LONGEST_NAME - len(str(number)) - 1]} {number}"
