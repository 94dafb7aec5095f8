"""Starts a command, and turns its errors into messages and exit codes."""

import io
import sys

from gleanery.cli.pipes import quiet_when_cut_off
from gleanery.errors import GleaneryError, InputError
from gleanery.heap import tune_collector


def main() -> None:
    tune_collector()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        from gleanery.cli.app import build_app  # here, so that Ctrl-C while it loads ends quietly too

        with quiet_when_cut_off():
            build_app("".join(sys.argv[1:2]))(prog_name="gleanery")
    except GleaneryError as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except KeyboardInterrupt:
        sys.exit(130)
