"""Columns of the data in scripts, and of the parts of the page's address."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, unquote

from gleanery.learn.columns.column import NO_LABEL, Cell, CellSource, ColumnBuilder, Label, Locator, Robustness
from gleanery.learn.columns.wanted import Wanted
from gleanery.page import Page
from gleanery.page.embedded import JSON_LD, SCRIPT, flatten
from gleanery.page.json.values import leaf_text
from gleanery.recipe.cutting import matched

_CHANGING_KEY = re.compile(r"\d{3}|/|^\d+$|^\[")
_PAIRS = (("name", "value"), ("label", "value"), ("key", "value"), ("trait_type", "value"), ("title", "value"))
_DEEPEST = 14
_MAX_ITEMS = 80
_MAX_STEPS = 20_000
_IN_ADDRESS = (r"(\d{4,})\D*$", r"/([^/?#]+?)(?:\.\w{2,5}|/|/index\.\w+)?(?:[?#]|$)", r"^\w+://[^/]+/([^/?#]+)/")


def gather_embedded(page: Page, at: int, wanted: Wanted, gathering: ColumnBuilder, *, lists: bool) -> None:
    embedded = page.embedded
    for source, prefix, tops in (
        (CellSource.JSON_LD, JSON_LD, embedded.json_ld),
        (CellSource.SCRIPT, SCRIPT, embedded.state),
    ):
        for name, items in tops.items():
            for path, label, item in _leaves((name,), items):
                names = [step for step in path if step[0] not in "*["]
                is_named = wanted.names(label or names[-1]) or (len(names) > 1 and wanted.names(names[-2]))
                if source != CellSource.JSON_LD and not is_named and not wanted.shows(path, item):
                    continue
                if text := leaf_text(item):
                    outer = " ".join(reversed(names[:-1]))
                    cell = Cell(text, source, None, Label(label, 1) if label else NO_LABEL, names[-1], outer)
                    locator = Locator(
                        Robustness.NAME if source == CellSource.JSON_LD else Robustness.NEIGHBOUR,
                        data="/".join((prefix, *path)),
                    )
                    gathering.add(locator, at, cell)
                    if lists:
                        gathering.add_item(locator, at, cell)


def gather_address(page: Page, at: int, gathering: ColumnBuilder) -> None:
    address = unquote(page.url or "")
    patterns = dict.fromkeys(_IN_ADDRESS, "")
    patterns |= {rf"[?&]{re.escape(name)}=([^&#]+)": name for name, _ in parse_qsl(address.partition("?")[2])}
    for pattern, name in patterns.items():
        if text := matched(pattern, address):
            gathering.add(Locator(Robustness.NAME, url=pattern), at, Cell(text, CellSource.URL, names=name))


def _leaves(top: tuple[str, ...], items: list[Any]) -> Iterator[tuple[tuple[str, ...], str, str]]:
    """Each plain value in reading order, with its path, and its label if it is half of a name and value pair."""
    pending: list[tuple[tuple[str, ...], str, Any]] = [(top, "", items)]
    for _ in range(_MAX_STEPS):
        if not pending:
            return
        path, label, item = pending.pop()
        if isinstance(item, (str, bool)):
            yield path, label, item if isinstance(item, str) else leaf_text(item)
        elif isinstance(item, list):
            pending += [(path, label, part) for part in reversed(list(flatten(item))[:_MAX_ITEMS])]
        elif isinstance(item, dict) and len(path) < _DEEPEST:
            for key, value in _PAIRS if "value" in item else ():
                if isinstance(name := item.get(key), str) and 0 < len(name) < 40 and "/" not in name:
                    pending.append(((*path, f"[{key}={name}]", value), name, item[value]))
                    break
            else:
                pending += [
                    ((*path, "*" if _CHANGING_KEY.search(key) else key), "", value)
                    for key, value in reversed(item.items())
                    if key and key not in ("@type", "@context", "@graph", "mainEntity")
                ]
