"""Messages on standard error, for commands that run for long."""

import sys
from datetime import datetime

from gleanery.cli.terminal import printable


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def log(message: str) -> None:
    """With the time."""
    for line in message.splitlines():
        tell(f"{datetime.now():%Y-%m-%d %H:%M:%S} {line}")
