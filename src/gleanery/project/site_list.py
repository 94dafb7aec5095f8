"""A list of sites in a file: an address on each line of a text, or in one column of a table."""

import re
from collections.abc import Callable
from os import PathLike
from pathlib import Path

from gleanery.crawl import start_url
from gleanery.errors import InputError
from gleanery.files.sheets import SHEET_ENDINGS, Row, read_sheets
from gleanery.files.text import read_text
from gleanery.page.urls import typed_url, url_key

_HEADING = re.compile(r"(?:(?:root|start|site)[ _]?)?urls?", re.IGNORECASE)
_NUMBER_OR_DATE = re.compile(r"\d+(?:[.-]\d+){1,2}")
_COMMENT = re.compile(r"(?:^|\s)#.*")


def read_site_list(path: str | PathLike[str], report: Callable[[str], None]) -> list[str]:
    """Return the sites' addresses in full, each once.

    `report` is told of each line that should hold one and doesn't.
    """
    path = Path(path)
    for rows in read_sheets(path) if path.suffix.lower() in SHEET_ENDINGS else [_rows_of_text(path)]:
        if (column := _column_of_addresses(rows, path)) is not None:
            return _addresses(rows, column, path, report)
    raise InputError(f"{path}: there is no web address in it. Write one on each line, such as https://homes.example/.")


def _rows_of_text(path: Path) -> list[Row]:
    """Split the file into rows.

    Unless a heading shows the text to be a table, a comma or a semicolon may be part of an address.
    """
    lines = [_COMMENT.sub("", line) for line in read_text(path).split("\n")]
    headings = (re.split(r"[\t,;]", line) for line in lines)
    if any(len(cells) > 1 and any(_HEADING.fullmatch(cell.strip(' "')) for cell in cells) for cells in headings):
        return read_sheets(path)[0]
    rows = []
    for number, line in enumerate(lines, 1):
        words = [word.strip("\"'<>,;") for word in line.split()]
        addresses = [word for word in words if "://" in word] or [*filter(_is_address, words)][:1]
        rows += [Row(number, [text]) for text in addresses or [line.strip()] if text]
    return rows


def _is_address(text: str) -> bool:
    return typed_url(text) is not None and not _NUMBER_OR_DATE.fullmatch(text)


def _column_of_addresses(rows: list[Row], path: Path) -> int | None:
    """Return the column headed `url`, or else the one with most URLs, and most in full: a name may be Shop.com."""
    scores = {}
    for column in range(max((len(row.cells) for row in rows), default=0)):
        texts = [str(row.cell(column)) for row in rows]
        if addresses := list(filter(_is_address, texts)):
            in_full = sum("://" in address for address in addresses)
            scores[column] = (any(map(_HEADING.fullmatch, texts)), len(addresses), in_full)
    best = [column for column, score in scores.items() if score == max(scores.values())]
    if len(best) > 1:
        raise InputError(
            f'{path}: columns {best[0] + 1} and {best[1] + 1} both hold addresses. Head the right one, alone, "url".'
        )
    return best[0] if best else None


def _addresses(rows: list[Row], column: int, path: Path, report: Callable[[str], None]) -> list[str]:
    by_key: dict[str, str] = {}
    is_above_list = True
    for row in rows:
        text = str(row.cell(column))
        if _HEADING.fullmatch(text):
            is_above_list = False
        elif is_above_list and not _is_address(text) and ":/" not in text:
            continue  # a title or a heading
        elif not text or _NUMBER_OR_DATE.fullmatch(text):
            report(f"Skipped {path}:{row.number}: the row has no address.")
        else:
            is_above_list = False
            try:
                url = start_url(text)
            except InputError as error:
                report(f"Skipped {path}:{row.number}: {error}")
            else:
                by_key.setdefault(url_key(url), url)
    if not by_key:
        raise InputError(f"{path}: none of its addresses can be used.")
    return list(by_key.values())
