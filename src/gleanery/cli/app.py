"""Gathers the commands."""

import importlib
import pkgutil
from typing import Annotated

import typer

from gleanery.cli import commands
from gleanery.cli.pipes import quiet_when_cut_off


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
        # Typer would take a closed pipe for a failure.
        command = quiet_when_cut_off()(getattr(module, name))
        app.command(name, context_settings=getattr(module, "CONTEXT_SETTINGS", None))(command)
    return app


def _show_version(is_asked_for: bool) -> None:
    if is_asked_for:
        from importlib import metadata  # slow to import

        typer.echo(f"gleanery {metadata.version('gleanery')}")
        raise typer.Exit
