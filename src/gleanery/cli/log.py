"""Messages on standard error, for commands that run for long."""

import logging
import sys
from datetime import datetime

from gleanery.cli.output.terminal import printable


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def log(message: str) -> None:
    """Print the message with the time."""
    for line in message.splitlines():
        tell(f"{datetime.now():%Y-%m-%d %H:%M:%S} {line}")


class _StandardError(logging.Handler):
    """It looks the stream up for each line, since a live progress display replaces it."""

    def emit(self, record: logging.LogRecord) -> None:
        log(record.getMessage())


def show_log() -> None:
    """Print a line for each request and each decision."""
    logger = logging.getLogger("gleanery")
    logger.handlers = [_StandardError()]
    logger.setLevel(logging.DEBUG)
