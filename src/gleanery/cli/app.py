"""Gathers the commands, and turns errors into messages and exit codes."""

import importlib
import io
import pkgutil
import sys

import typer

from gleanery.cli import commands
from gleanery.errors import GleaneryError, InputError


def build_app(only: str = "") -> typer.Typer:
    """If `only` names a command, the others are left out: setting them up slows the start."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback()
    def gleanery() -> None:
        """From a root URL and a list of fields to a typed database, with no selectors."""

    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [only] if only in names else names:
        module = importlib.import_module(f"{commands.__name__}.{name}")
        app.command(name, context_settings=getattr(module, "CONTEXT_SETTINGS", None))(getattr(module, name))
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
