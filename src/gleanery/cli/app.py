"""Gathers the commands, and groups them for `--help`."""

import importlib
import inspect
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from gleanery.cli.pipes import quiet_when_cut_off

# Each command is a module of its name, in its group's folder in `cli/commands`.
COMMAND_GROUPS = {
    "data": ("Get data", ("get", "harvest", "export", "search", "suggest", "serve", "demo")),
    "updates": ("Keep it up to date", ("status", "changes", "watch", "accept")),
    "review": ("Check and correct what was learned", ("explain", "reextract", "recipes")),
    "pages": ("Work on single pages, with no project", ("learn", "extract", "inspect", "parse")),
    "advanced": ("Go further", ("mcp", "train", "worker", "stop")),
}
COMMAND_MODULES = {
    name: f"gleanery.cli.commands.{folder}.{name}" for folder, (_, names) in COMMAND_GROUPS.items() for name in names
}


class _GroupedCommands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """List the commands by purpose, each with the whole first paragraph of its help."""
        width = max(map(len, COMMAND_MODULES))
        for title, names in COMMAND_GROUPS.values():
            helps = {name: inspect.cleandoc(self.commands[name].help or "") for name in names}
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), text.partition("\n\n")[0]) for name, text in helps.items()])


def build_app(only: str = "") -> typer.Typer:
    """Build the command line. If `only` names a command, the others are left out: setting them up slows the start."""
    app = typer.Typer(
        cls=_GroupedCommands,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )

    @app.callback(context_settings={"help_option_names": ["-h", "--help"]})
    def gleanery(
        version: Annotated[
            bool, typer.Option("--version", is_eager=True, callback=_show_version, help="Show the version and exit.")
        ] = False,
    ) -> None:
        """Turn a site into typed records, from a URL and the names of the fields.

        \b
        One page:     gleanery get URL --fields "title, price:money"
        A whole site: gleanery harvest URL --fields "title, price:money"
        """

    for name in [only] if only in COMMAND_MODULES else COMMAND_MODULES:
        module = importlib.import_module(COMMAND_MODULES[name])
        # Typer would take a closed pipe for a failure.
        command = quiet_when_cut_off()(getattr(module, name))
        app.command(name, context_settings=getattr(module, "CONTEXT_SETTINGS", None))(command)
    return app


def _show_version(is_asked_for: bool) -> None:
    if is_asked_for:
        from importlib import metadata  # slow to import

        typer.echo(f"gleanery {metadata.version('gleanery')}")
        raise typer.Exit
