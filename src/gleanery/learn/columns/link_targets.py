"""Columns of the links that lead to one place: a folder such as `/genre/`, or a host such as `github.com`.

Where it is named like a field, the place says what the links are, as a label would.
"""

import re
from collections.abc import Collection, Iterator, Sequence

from gleanery.heap import learning_cache
from gleanery.learn.align.outline import Box
from gleanery.learn.columns.column import Cell, CellSource, ColumnBuilder, Locator, Robustness
from gleanery.learn.columns.nodes import Nodes
from gleanery.learn.vocabulary import Similarity, Vocabulary
from gleanery.page.text import squeeze

_PARTS = re.compile(r"(?:(?:https?:)?//(?:www\.)?([\w.-]+)[^/]*)?([^?#]*)\??([^#]*)")
_FOLDER = re.compile(r"(?<![^/])[^\W\d][\w-]+/(?!index\.\w+$|$)")
_KEY = re.compile(r"(?<![^&])[^\W\d][\w-]+=")
_SHARING = ("/share", "/intent")
_NOT_SHARING = "".join(f"[not(contains(@href,'{path}'))]" for path in _SHARING)
_LONGEST = 200
_NAMED = 0.5


@learning_cache(20_000)
def _places_in(reference: str) -> dict[str, tuple[str, ...]]:
    """Return the link's host, folders and query keys as they are written, each with the names that it goes by."""
    parts = _PARTS.match(reference[:_LONGEST])
    if not parts or any(path in reference for path in _SHARING):
        return {}
    host, path, query = parts.groups("")
    places = {host: (host, *host.split(".")[:-1])} if host else {}
    places |= {"/" * bool(found.start()) + found[0]: (found[0][:-1],) for found in _FOLDER.finditer(path)}
    return places | {key: (key[:-1],) for key in _KEY.findall(query)}


def _places_of(link: Box, page_url: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """A place that the page itself is in holds other records like it."""
    places = _places_in(link.attributes.get("href", ""))
    return ((place, names) for place, names in places.items() if place not in page_url)


def target_likeness(box: Box, page_url: str, vocabulary: Vocabulary) -> Similarity:
    """Return how like each field the place is to which the box links, itself or by an element around its text."""
    for outer in box.upwards():
        if outer.core is not box.core:
            break
        if outer.tag == "a":
            return vocabulary.best(vocabulary.of_label(n) for _, names in _places_of(outer, page_url) for n in names)
    return vocabulary.nothing


def gather_link_targets(
    sample: Sequence[Nodes], vocabulary: Vocabulary, types: Collection[str], gathering: ColumnBuilder, *, lists: bool
) -> None:
    xpaths = {
        f"{box.scope}//a[contains(@href,'{place}')]" + _NOT_SHARING * ("." in place): None
        for nodes in sample
        for box in nodes.outline.boxes
        if box.tag == "a"
        for place, names in _places_of(box, nodes.outline.page.url or "")
        if max(map(vocabulary.strongest, names)) >= _NAMED
    }
    adders = [gathering.add, *[gathering.add_item] * lists]
    for xpath in xpaths:
        for at, nodes in enumerate(sample):
            for box in nodes.outline.boxes_at(xpath, needs_text=False):
                cells = {xpath: nodes.cells[box]} if box.text else {}
                if "url" in types:
                    address = squeeze(box.attributes["href"])
                    cells[f"{xpath}/@href"] = Cell(address, CellSource.ATTRIBUTE, box, names="href")
                for way, cell in cells.items():
                    for add in adders:
                        add(Locator(Robustness.SCOPED_NAME, way), at, cell)
