"""Starts a command, and turns its errors into messages and exit codes."""

import gc
import io
import sys

from gleanery.cli.pipes import quiet_when_cut_off
from gleanery.cli.searching import plain_search
from gleanery.errors import GleaneryError, InputError


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with quiet_when_cut_off():
            _run("".join(sys.argv[1:2]), sys.argv[2:])
    except GleaneryError as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except KeyboardInterrupt:
        sys.exit(130)


def _run(command: str, arguments: list[str]) -> None:
    if command == "search" and (search := plain_search(arguments)):
        gc.disable()  # it would only go through what is imported, again and again
        search()
    else:
        from gleanery.cli.app import build_app

        build_app(command)(prog_name="gleanery")
