"""Data to YAML text. Unlike a general emitter it never folds a value, so that an XPath stays on its line."""

import json
import re
from collections.abc import Iterator
from typing import Any

_WIDTH = 120
# Words that some YAML reader would take for a number, a date, a boolean or null.
_NOT_A_WORD = re.compile(r"[-+.]?\d[\d_.:eE+xXoa-fA-FTZ -]*|\.(?:inf|nan)|true|false|yes|no|on|off|null|~|<<|=", re.I)
_NEEDS_QUOTES = re.compile(r"""^[-?:,\[\]{}#&*!|>'"%@` “„‘‚]|: | #|[: ]$|^$|^\.\.\.""")
_NEEDS_QUOTES_INLINE = re.compile(r"[,\[\]{}:?#]")


class Inline(dict[str, Any]):
    """A map that is written in braces, on as few lines as it needs."""


def to_yaml(data: dict[str, Any]) -> str:
    """Return the data as YAML. A None is written as a blank to fill in."""
    return "".join(f"{line}\n" for line in _block(data, ""))


def _block(data: dict[str, Any], indent: str) -> Iterator[str]:
    for key, value in data.items():
        head = f"{indent}{_scalar(key)}:"
        if value is None:
            yield head
        elif not isinstance(value, dict | list | tuple):
            yield f"{head} {_scalar(value)}"
        elif isinstance(value, Inline) or not value or _is_list_of_words(value):
            yield from _wrapped(head, _pieces(value), indent + "    ")
        else:
            yield head
            yield from _block(value, indent + "  ") if isinstance(value, dict) else _list(value, indent + "  ")


def _list(items: list[Any] | tuple[Any, ...], indent: str) -> Iterator[str]:
    for item in items:
        if isinstance(item, dict) and item:
            first, *rest = _block(item, indent + "  ")
            yield from (f"{indent}- {first.lstrip(' ')}", *rest)
        else:
            yield f"{indent}- {' '.join(_pieces(item)) if isinstance(item, dict | list | tuple) else _scalar(item)}"


def _is_list_of_words(value: Any) -> bool:
    """Paths and patterns are easier to edit with a line each."""
    return not isinstance(value, dict) and all(isinstance(item, str) and "/" not in item for item in value)


def _pieces(value: Any) -> list[str]:
    """Return the inline form, cut at each place where a line may break."""
    if isinstance(value, dict):
        groups, brackets = [_pieces(item) for item in value.values()], "{}"
        for key, group in zip(value, groups, strict=True):
            group[0] = f"{_scalar(key, inline=True)}: {group[0]}"
    elif isinstance(value, list | tuple):
        groups, brackets = [_pieces(item) for item in value], "[]"
    else:
        return [_scalar(value, inline=True)]
    for group in groups[:-1]:
        group[-1] += ","
    pieces = [piece for group in groups for piece in group] or [""]
    pieces[0] = brackets[0] + pieces[0]
    pieces[-1] += brackets[1]
    return pieces


def _wrapped(head: str, pieces: list[str], indent: str) -> Iterator[str]:
    line = f"{head} {pieces[0]}"
    for piece in pieces[1:]:
        if len(line) + len(piece) < _WIDTH:
            line += f" {piece}"
        else:
            yield line
            line = indent + piece
    yield line


def _scalar(value: Any, inline: bool = False) -> str:
    if not isinstance(value, str):
        return json.dumps(value)
    if not value.isprintable():
        escaped = value.replace("\\", "\\\\").replace('"', '\\"')
        return '"' + "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in escaped) + '"'
    if _NOT_A_WORD.fullmatch(value) or _NEEDS_QUOTES.search(value) or (inline and _NEEDS_QUOTES_INLINE.search(value)):
        if "'" in value and not re.search(r'["\\]', value):
            return f'"{value}"'
        return "'" + value.replace("'", "''") + "'"
    return value
