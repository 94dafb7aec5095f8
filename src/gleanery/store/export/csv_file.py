"""CSV that a spreadsheet opens correctly."""

import codecs
import csv
import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any, BinaryIO

from gleanery.store.export.flat import FlatTable, joined
from gleanery.values.json import dumps

# Excel in Japan takes the full-width signs for the start of a formula too.
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


def write_csv(table: FlatTable, stream: BinaryIO) -> list[str]:
    write_rows([column.name for column in table.columns], table.rows(), stream)
    return []


def write_rows(names: Iterable[str], rows: Iterable[Iterable[Any]], stream: BinaryIO) -> None:
    # Without the byte-order mark, Excel reads the file in the system's code page.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(stream))
    writer.writerow(map(_cell, names))
    writer.writerows(map(_cell, row) for row in rows)


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, str | list):
        text = value if isinstance(value, str) else joined(value)
        return f"'{text}" if _FORMULA.match(text) else text
    return f"{value:%Y-%m-%d %H:%M:%S}" if isinstance(value, datetime) else dumps(value)
