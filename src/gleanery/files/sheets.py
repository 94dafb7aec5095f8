"""Reads the tables that users keep in a spreadsheet: XLSX, or text with commas, semicolons or tabs."""

import csv
import io
import re
import warnings
from collections import Counter
from datetime import datetime, time
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from gleanery.errors import InputError
from gleanery.files.text import read_bytes, text_of

SHEET_ENDINGS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")

_DELIMITERS = "\t;,|"
_STATED_DELIMITER = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Row(NamedTuple):
    """`number` is the line of a text, or the row of a workbook. Only a workbook knows which cells are numbers."""

    number: int
    cells: list[str | Decimal]

    def cell(self, column: int) -> str | Decimal:
        return self.cells[column] if column < len(self.cells) else ""


def read_sheets(path: Path) -> list[list[Row]]:
    """Return the rows of each visible sheet, less blank rows and `#` comments. Texts are trimmed."""
    content = read_bytes(path)
    if content.startswith(_OLD_EXCEL):
        raise InputError(f"{path}: this workbook is in the old .xls form, or has a password. Save it as plain .xlsx.")
    sheets = _workbook(content, path) if content.startswith(_ZIP) else [_delimited(text_of(content, path), path)]
    return [[row for row in rows if _says_something(row)] for rows in sheets]


def _says_something(row: Row) -> bool:
    return any(cell != "" for cell in row.cells) and not re.match(r"#.", str(row.cells[0]))


def _delimited(text: str, path: Path) -> list[Row]:
    if stated := _STATED_DELIMITER.match(text):
        return _split(text, stated[1], path)[1:]
    readings: list[list[Row]] = []
    mistakes: list[InputError] = []
    for delimiter in filter(text.__contains__, _DELIMITERS):
        try:
            readings.append(_split(text, delimiter, path))
        except InputError as mistake:
            mistakes.append(mistake)
    best = max(readings, key=_regularity, default=[])
    if any(_regularity(best)):
        return best
    if mistakes:
        raise mistakes[0]
    return _split(text, "\0", path)


def _regularity(rows: list[Row]) -> tuple[int, int]:
    """Rate a delimiter.

    How many rows a delimiter splits, and how many into the same number of cells. One that few rows have is text.
    """
    rows = list(filter(_says_something, rows))
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    is_text = not widths or (widths.total() < len(rows) and (widths.total() < 2 or 3 * widths.total() < len(rows)))
    return (0, 0) if is_text else (widths.total(), max(widths.values()))


def _split(text: str, delimiter: str, path: Path) -> list[Row]:
    # A quote that is never closed would swallow the rest of the file, and this last line with it.
    end = "\x03"
    reader = csv.reader(io.StringIO(f"{text}\n{end}"), delimiter=delimiter, skipinitialspace=True)
    rows, number = [], 1
    try:
        for cells in reader:
            rows.append(Row(number, [cell.strip() for cell in cells]))
            number = reader.line_num + 1
    except csv.Error:
        rows.append(Row(number, []))
    if rows[-1].cells != [end]:
        raise InputError(f"{path}:{rows[-1].number}: a quotation mark is opened here and never closed.")
    return rows[:-1]


def _workbook(content: bytes, path: Path) -> list[list[Row]]:
    import openpyxl  # slow to import

    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            for sheet in sheets:
                sheet.reset_dimensions()  # some programs state a wrong size
            return [
                [Row(number, list(map(_cell, values))) for number, values in enumerate(sheet.values, 1)]
                for sheet in sheets
            ]
    except Exception:  # openpyxl lets through whatever its ZIP and XML readers raise
        raise InputError(f"{path}: this is not an Excel workbook, or it is damaged. Save it as .xlsx or CSV.") from None


def _cell(value: object) -> str | Decimal:
    if type(value) in (int, float):
        return Decimal(f"{value:.15g}")
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat()
    return "" if value is None else str(value).strip()
