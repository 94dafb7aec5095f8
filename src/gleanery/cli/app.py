"""Gathers the commands, and turns errors into messages and exit codes."""

import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from gleanery.cli import commands
from gleanery.errors import GleaneryError, InputError

_CUT_OFF = 141  # what a shell reports for a program that a closed pipe has ended


def build_app(only: str = "") -> typer.Typer:
    """If `only` names a command, the others are left out: setting them up slows the start."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback(context_settings={"help_option_names": ["-h", "--help"]})
    def gleanery(
        version: Annotated[
            bool, typer.Option("--version", is_eager=True, callback=_show_version, help="Show the version and exit.")
        ] = False,
    ) -> None:
        """From a root URL and a list of fields to a typed database, with no selectors."""

    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [only] if only in names else names:
        module = importlib.import_module(f"{commands.__name__}.{name}")
        command = _quiet_when_cut_off(getattr(module, name))
        app.command(name, context_settings=getattr(module, "CONTEXT_SETTINGS", None))(command)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        build_app("".join(sys.argv[1:2]))(prog_name="gleanery")
    except GleaneryError as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)


def _show_version(is_asked_for: bool) -> None:
    if is_asked_for:
        from importlib import metadata  # slow to import

        typer.echo(f"gleanery {metadata.version('gleanery')}")
        raise typer.Exit


def _quiet_when_cut_off(command: Callable[..., None]) -> Callable[..., None]:
    """A reader such as `head` has had what it wanted. If it took the messages too, work may be left undone."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        try:
            try:
                command(**arguments)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            took_messages = os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
            # Python flushes both streams once more as it ends.
            for stream in (sys.stdout, sys.stderr):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            raise typer.Exit(_CUT_OFF if took_messages else 0) from None

    return run
