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
    from gleanery.textfile import text_of
    from gleanery.values.columns import check_request, parse_column
    from gleanery.values.json import dumps

    check_request(type, language)
    text = text_of(sys.stdin.buffer.read(), "Standard input")
    lines = text.removesuffix("\n").split("\n") if text else []
    for value in parse_column(type, lines, language, label):
        print(dumps(value))
