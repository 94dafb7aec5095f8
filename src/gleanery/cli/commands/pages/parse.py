"""The `parse` command."""

import sys
from typing import Annotated

from typer import Argument, Option


def parse(
    type: Annotated[str, Argument(help="A field type, such as money, area, date, duration or integer.")],
    language: Annotated[str, Option(metavar="TAG", help="The texts' language, such as ja or en-GB.")] = "en",
    label: Annotated[str, Option(metavar="TEXT", help="The column's label, if it names the unit.")] = "",
) -> None:
    """Print a JSON value, or null, for each line of standard input."""
    from gleanery.values.columns import check_request, parse_column
    from gleanery.values.json import dumps

    check_request(type, language)
    lines = [line.decode("utf-8-sig", "replace") for line in sys.stdin.buffer.read().splitlines()]
    for value in parse_column(type, lines, language, label):
        print(dumps(value))
