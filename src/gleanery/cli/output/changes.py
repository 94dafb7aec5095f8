"""A change, as the rows of a table."""

from collections.abc import Iterator
from typing import Any

from gleanery.cli.output.terminal import printable
from gleanery.store.history.changes import Change

_WIDTH = 60


def lines_of(change: Change) -> Iterator[str]:
    start = f"{change.at.astimezone():%Y-%m-%d %H:%M}  {change.kind:7}  {printable(change.url)}"
    if not change.fields:
        yield f"{start}  {_shown(next((value for value in change.data.values() if value), None))}"
    for name, before, after in change.fields:
        yield f"{start}  {name}: {_shown(before)} -> {_shown(after)}"


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(_shown(part) for part in value.values() if part is not None)
    text = ", ".join(map(_shown, value)) if isinstance(value, list) else "" if value is None else printable(str(value))
    return (text if len(text) <= _WIDTH else text[: _WIDTH - 1] + "…") or "-"
