"""Writes docs/commands.md from the commands' own help: `python -m tests.docs.command_reference`."""

import inspect
import re

from typer.main import get_command

from gleanery.cli.app import build_app
from tests.docs.manual import ROOT
from tests.surface import choices_of

PAGE = ROOT / "docs/commands.md"

_INTRODUCTION = """\
# Commands

<!-- Written by `python -m tests.docs.command_reference` from the commands' own help. -->

Data goes to standard output as UTF-8, and progress and messages to standard error. `gleanery COMMAND --help` shows
what stands here, and `gleanery --version` the version.

| Exit code | Meaning |
|---|---|
| 0 | Success; or a reader such as `head` took what it wanted. |
| 1 | The work failed, for one site or for all. |
| 2 | A wrong call or a bad file. |
| 3 | `harvest`: records are [missing or unread](projects.md#the-verdict). With `--strict`, also any doubt. |
| 130, 141 | Ctrl-C; or the reader of the messages went away. |

Wherever a command does not explain them:

| Option | Meaning |
|---|---|
"""


def reference():
    commands = get_command(build_app()).commands
    rows = {name: list(map(_row, command.params)) for name, command in commands.items()}
    shared = [row for row in rows["accept"] if row.startswith(("| `--project", "| `--db"))]
    sections = [_section(commands[name], [row for row in rows[name] if row not in shared]) for name in commands]
    return _INTRODUCTION + "".join(shared) + "".join(sections)


def _section(command, rows):
    shown = [p for p in command.params if p.required or p.param_type_name == "argument" or p.name in ("project", "db")]
    usage = [_form(parameter) if parameter.required else f"[{_form(parameter)}]" for parameter in shown]
    table = "\n| | |\n|---|---|\n" + "".join(rows) if rows else ""
    call = " ".join(["gleanery", command.name, *usage])
    return f"\n## {command.name}\n\n    {call}\n\n{inspect.cleandoc(command.help)}\n{table}"


def _form(parameter):
    choices = "|".join(choices_of(parameter))
    value = (parameter.metavar or choices or parameter.name.upper()).strip("[]")
    if parameter.param_type_name == "argument":
        return value + "..." * (parameter.nargs < 0)
    return ", ".join(parameter.opts + parameter.secondary_opts) + ("" if parameter.is_flag else f" {value}")


def _row(parameter):
    has_default = type(parameter.default) in (int, float, str) and parameter.default != ""
    meaning = parameter.help + (f" Default: {parameter.default}." if has_default else "")
    meaning += f" Or set `{parameter.envvar}`." if parameter.envvar else ""
    form, meaning = _form(parameter).replace("|", r"\|"), re.sub(r"(?=[|*<$])", r"\\", meaning)
    return f"| `{form}` | {meaning} |\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
