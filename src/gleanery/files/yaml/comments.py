"""Lifts the comments out of one YAML text and sets them into another, each beside the key that it was written for."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from gleanery.files.yaml.load import compose, is_json

KeyPath = tuple[str, ...]


@dataclass(frozen=True)
class Comment:
    path: KeyPath | None
    """The keys that lead to its place. None is the end of the file."""
    text: str
    is_above: bool = False


def comments_in(text: str) -> list[Comment]:
    """Return the comments of a valid YAML text."""
    if is_json(text):
        return []
    root = compose(text)
    first_paths: dict[int, KeyPath] = {}
    in_scalar = bytearray(len(text))
    for path, node, starts_entry in _walk(root, ()):
        if starts_entry:
            first_paths.setdefault(node.start_mark.line, path)
        if isinstance(node, ScalarNode):
            start, end = node.start_mark.index, node.end_mark.index
            in_scalar[start:end] = b"\1" * (end - start)
    lines = sorted(first_paths)
    comments = []
    offset = 0
    for number, line in enumerate(text.split("\n")):
        marks = (mark.start() for mark in re.finditer(r"(?<!\S)#", line) if not in_scalar[offset + mark.start()])
        if (column := next(marks, None)) is not None:
            is_above = not line[:column].strip()
            nearest = bisect_left(lines, number) if is_above else bisect_right(lines, number) - 1
            place = first_paths[lines[nearest]] if 0 <= nearest < len(lines) else None
            comments.append(Comment(place, line[column:].rstrip(), is_above))
        offset += len(line) + 1
    return comments


def with_comments(text: str, comments: Iterable[Comment]) -> str:
    """Set the comments into the text.

    A comment whose key has gone moves up to the nearest key that is left. No value in the text may span lines.
    """
    lines = text.split("\n")
    line_of = {path: node.start_mark.line for path, node, starts_entry in _walk(compose(text), ()) if starts_entry}
    above: dict[int, list[str]] = defaultdict(list)
    beside: dict[int, str] = {}
    for comment in comments:
        path = comment.path or ()
        while path and path not in line_of:
            path = path[:-1]
        number = line_of.get(path, len(lines) - 1)
        if comment.is_above or number in beside or not path:
            above[number].append(comment.text)
        else:
            beside[number] = comment.text
    result: list[str] = []
    for number, line in enumerate(lines):
        indent = " " * (len(line) - len(line.lstrip(" ")))
        result += (indent + remark for remark in above[number])
        result.append(f"{line}  {beside[number]}" if number in beside else line)
    return "\n".join(result)


def _walk(node: Any, path: KeyPath) -> Iterator[tuple[KeyPath, Any, bool]]:
    """Yield each node with its path, and whether it is a key or a list's item."""
    if isinstance(node, MappingNode):
        for key, value in node.value:
            yield (*path, key.value), key, True
            yield from _walk(value, (*path, key.value))
    elif isinstance(node, SequenceNode):
        for index, item in enumerate(node.value):
            step = item.value if isinstance(item, ScalarNode) else str(index)
            yield (*path, step), item, True
            yield from _walk(item, (*path, step))
    elif node is not None:
        yield path, node, False
