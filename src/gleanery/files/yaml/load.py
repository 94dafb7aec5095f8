"""YAML text, or JSON, to entries."""

import json
import re
import warnings
from functools import lru_cache
from itertools import chain
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLWarning
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError

from gleanery.errors import InputError
from gleanery.files.yaml.entry import Entry

_NULL, _MERGE = "tag:yaml.org,2002:null", "tag:yaml.org,2002:merge"
_DEEPEST = 64
_MAX_ADDED_BY_ALIASES = 200_000
_ODD_INDENT = re.compile(r"^ *[\u00a0\u3000]", re.MULTILINE)
_TYPOGRAPHIC_QUOTES = re.compile(r"[“„‘‚].*[”“’‘]")
_RAW_IN_JSON_ONLY = re.compile(r"[\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_QUOTE_IT = "Check the indentation and brackets, and put single quotes around a value that has any of : , # [ ] { } \\"


def parse_yaml(text: str, file: str) -> Entry:
    if odd := _ODD_INDENT.search(text):
        line = text.count("\n", 0, odd.end()) + 1
        raise InputError(f"{file}:{line}: the line is indented with a wide or no-break space. Use plain spaces.")
    try:
        node = compose(text)
        if node is None:
            return Entry(None, file, 1)
        _check_aliases(node, len(text), file)
        return _entry(node, file, node.start_mark.line + 1, 0)
    except MarkedYAMLError as error:
        raise _syntax_error(error, text, file) from None
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InputError(f"{file}:{line}: the line has a control character. Remove it.") from None
    except RecursionError:
        raise InputError(f"{file}: it is nested too deeply.") from None


@lru_cache(maxsize=16)  # the parser is slow, and a run reads its recipe and its project's file several times
def compose(text: str) -> Any:
    """Return the parser's tree of nodes, which must not be changed."""
    with warnings.catch_warnings(action="ignore", category=YAMLWarning):
        return YAML(typ="safe", pure=True).compose(_as_yaml(text) if is_json(text) else text)


def is_json(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except ValueError:
        return False


def _as_yaml(json_text: str) -> str:
    """JSON is YAML but for its tabs, and for a few characters that YAML wants escaped."""
    return _RAW_IN_JSON_ONLY.sub(lambda found: f"\\u{ord(found[0]):04x}", json_text.replace("\t", " "))


def _check_aliases(root: Any, length: int, file: str) -> None:
    """Refuse a text whose aliases would make it far longer than it is. Each node is measured once."""
    sizes: dict[int, int] = {}

    def size_of(node: Any) -> int:
        if isinstance(node, ScalarNode):
            return len(node.value) + 1
        if id(node) not in sizes:
            sizes[id(node)] = 0  # for a node that contains itself, which is refused by its depth
            inner = node.value if isinstance(node, SequenceNode) else chain.from_iterable(node.value)
            sizes[id(node)] = 1 + sum(map(size_of, inner))
        if sizes[id(node)] > length + _MAX_ADDED_BY_ALIASES:
            raise InputError(
                f"{file}:{node.start_mark.line + 1}: its aliases (*name) "
                f"add more than {_MAX_ADDED_BY_ALIASES:,} characters. Use fewer of them."
            )
        return sizes[id(node)]

    size_of(root)


def _entry(node: Any, file: str, line: int, depth: int) -> Entry:
    if depth > _DEEPEST:
        raise InputError(f"{file}:{line}: this is nested too deeply, or contains itself.")
    if isinstance(node, MappingNode):
        return Entry(_mapping(node, file, depth), file, line)
    if isinstance(node, SequenceNode):
        items = (_entry(item, file, item.start_mark.line + 1, depth + 1) for item in node.value)
        return Entry([item for item in items if item.value is not None], file, line)
    if not node.style and _TYPOGRAPHIC_QUOTES.fullmatch(node.value):
        raise InputError(f"{file}:{line}: {node.value} has typographic quotes. Use straight ones around it.")
    return Entry(None if node.tag == _NULL else _text(node), file, line)


def _mapping(node: Any, file: str, depth: int) -> dict[str, Entry]:
    merged: dict[str, Entry] = {}
    own: dict[str, Entry] = {}
    for key, value in node.value:
        entry = _entry(value, file, key.start_mark.line + 1, depth + 1)
        if not isinstance(key, ScalarNode):
            raise entry.error(f"a key must be plain text. {_QUOTE_IT}")
        if key.tag == _MERGE:
            for other in entry.items():
                merged = other.mapping("what << names") | merged
        elif (name := _text(key)) in own:
            raise entry.error(f'"{name}" is already on line {own[name].line}. Keep one of the two.')
        else:
            own[name] = entry
    return merged | own


def _text(node: Any) -> str:
    # JSON escapes a character such as an emoji as two halves.
    return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _syntax_error(error: MarkedYAMLError, text: str, file: str) -> InputError:
    # An unclosed bracket or quote is noticed lines after it was opened.
    is_unclosed = any(word in (error.context or "") for word in ("flow", "quoted scalar", "simple key"))
    mark = error.context_mark if is_unclosed and error.context_mark else error.problem_mark
    number = mark.line + 1 if mark else 1
    line = "".join(text.split("\n")[number - 1 : number])
    if "\t" in line:
        fix = "Use spaces, not tabs."
    elif "：" in line:
        fix = "After a key write a plain colon and a space, not ："
    elif line.startswith("```"):
        fix = "Remove the ``` lines."
    elif line.lstrip().startswith("//"):
        fix = "JSON has no comments. In YAML they start with #."
    elif odd := re.search(r"(?m)^[^#\n]*:[\u00a0\u3000]", text):
        number, fix = (
            text.count("\n", 0, odd.end()) + 1,
            "Put a plain space after the colon, not a wide or no-break one.",
        )
    else:
        fix = _QUOTE_IT
    return InputError(f"{file}:{number}: this is not valid YAML ({error.problem}). {fix}")
