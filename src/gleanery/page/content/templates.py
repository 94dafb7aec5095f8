"""The main content of a template's pages as one XPath, which costs far less than the model."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from pathlib import Path

import numpy as np

from gleanery.errors import InputError
from gleanery.page.content.blocks import Blocks, Choice, blocks_of
from gleanery.page.content.choosing import choose
from gleanery.page.content.outline import starts_a_word
from gleanery.page.content.teasers import teasers_in
from gleanery.page.page import Page
from gleanery.page.text import INLINE_TAGS, UNSEEN_TAGS, squeeze
from gleanery.page.tree import Element, Text

_INLINE = ", ".join(INLINE_TAGS)
_INLINE_AFTER_INLINE = f":is({_INLINE}) + :is({_INLINE})"
_UNSEEN = ", ".join((*UNSEEN_TAGS, "video", "audio"))
_BOILERPLATE = ":is(nav, footer):not(:has(h1, main, article))"  # one that was never closed holds the rest of the page
_MAX_PAGES = 30
_MAX_PATHS = 5
_MIN_GAIN = 0.02
_LEAST_F1 = 0.7
_ENOUGH_TO_COMPARE = 3
# Shorter text that every page shows may be a table's label.
_SHORTEST_BOILERPLATE = 80
_TELLING_TAGS = frozenset({"main", "article", "h1", "table", "dl", "body"})
_PLAIN_TAG = re.compile("[a-z][a-z0-9-]*")
# Words, and nothing like the `gSqAJh` that a build generates.
_STABLE_NAME = re.compile("[A-Za-z][a-z]++(?:[_-]++[A-Za-z][a-z]*+|[A-Z][a-z]{2,}+)*+")


def text_at(page: Page, xpath: str, other_record: Callable[[str], str | None] | None = None) -> str:
    """The text in what the XPath selects, with a line for each block, less any `<nav>` and `<footer>`.

    With `other_record`, as `teasers_in` takes it, the cards that show other records are left out too.
    """
    lines: list[str] = []
    for element in _outermost_at(page, xpath):
        bare = copy(element).remove(_UNSEEN)
        for teaser in teasers_in(bare, other_record) if other_record else ():
            teaser.decompose()
        for inline in bare.select(_INLINE_AFTER_INLINE):
            if starts_a_word(inline):
                inline.insert_before(Text(" "))
        bare.strip_tags(_INLINE).normalize()
        lines += bare.remove(_BOILERPLATE).stripped_strings
    return squeeze("\0".join(lines)).replace("\0", "\n")


def _outermost_at(page: Page, xpath: str) -> list[Element]:
    try:
        found = page.document.xpath(xpath)
    except ValueError as error:
        raise InputError(f"The main content's XPath {xpath!r} is not valid: {error}") from None
    elements = [node for node in found if type(node) is Element] if isinstance(found, list) else []
    selected = set(elements)
    return [element for element in elements if selected.isdisjoint(element.ancestors)]


def distil_content(pages: Iterable[Page], model: Path | None = None) -> str | None:
    """The XPath that comes nearest to the model's choice on these pages, or None if none comes near."""
    sample: list[tuple[Blocks, Choice]] = []
    for page in pages:
        blocks = blocks_of(page)
        # No XPath reaches text that was read from a `<noscript>`.
        if blocks and blocks.outline.elements[0] == page.document.select_one("body"):
            sample.append((blocks, choose(page, blocks, model)))
        if len(sample) == _MAX_PAGES:
            break
    if not sample:
        return None
    _drop_boilerplate(sample)
    # One array for all pages, so that a path is judged in a few steps.
    starts = np.cumsum([0, *(len(kept) for _, kept in sample)])
    sizes = np.concatenate([blocks.sizes for blocks, _ in sample])
    wanted = np.concatenate([kept for _, kept in sample]) * sizes

    def f1(taken: Choice) -> float:
        hits, claimed = (np.add.reduceat(amounts, starts[:-1]) for amounts in (taken * wanted, taken * sizes + wanted))
        return float(np.mean(2 * hits / np.maximum(claimed, 1)))

    reach = _reach(sample, starts.tolist())
    paths: list[str] = []
    taken = np.zeros(len(sizes), dtype=bool)
    while len(paths) < _MAX_PATHS:
        best = max(reach, key=lambda path: (round(f1(taken | reach[path]), 3), -len(path)))
        if f1(taken | reach[best]) < f1(taken) + _MIN_GAIN:
            break
        paths = [path for path in paths if (reach[path] & ~reach[best]).any()] + [best]
        taken |= reach[best]
    # The heading is too short to move the score, and too telling to lose.
    if "//h1" in reach and 2 * (wanted @ (reach["//h1"] & ~taken)) > sizes @ reach["//h1"]:
        paths.insert(0, "//h1")
    return " | ".join(paths) if f1(taken) >= _LEAST_F1 else None


def _drop_boilerplate(sample: list[tuple[Blocks, Choice]]) -> None:
    """A paragraph that every page shows is the site's, however much it reads like content."""
    if len({tuple(blocks.texts) for blocks, _ in sample}) < _ENOUGH_TO_COMPARE:
        return
    pages_with = Counter(text for blocks, _ in sample for text in set(blocks.texts))
    for blocks, kept in sample:
        everywhere = np.array([pages_with[text] == len(sample) for text in blocks.texts])
        kept &= ~(everywhere & (blocks.sizes >= _SHORTEST_BOILERPLATE))


def _reach(sample: list[tuple[Blocks, Choice]], starts: list[int]) -> dict[str, Choice]:
    """The blocks that each path selects, for the paths that match on at least half of the pages."""
    spans: dict[str, list[tuple[int, int]]] = {}
    pages_with: Counter[str] = Counter()
    for (blocks, _), start in zip(sample, starts, strict=False):
        elements, seen = blocks.outline.elements, set()
        own = [list(_paths_to(element)) for element in elements]
        for box, (element, parent) in enumerate(zip(elements, blocks.outline.parents, strict=True)):
            is_child = box and element.parent == elements[parent] and _PLAIN_TAG.fullmatch(element.tag)
            for path in own[box] + [f"{above}/{element.tag}" for above in own[parent] if is_child]:
                spans.setdefault(path, []).append((start + blocks.first[box], start + blocks.last[box]))
                seen.add(path)
        pages_with.update(seen)
    reach = {path: np.zeros(starts[-1], dtype=bool) for path in spans if 2 * pages_with[path] >= len(sample)}
    for path, selected in reach.items():
        for first, last in spans[path]:
            selected[first:last] = True
    return reach


def _paths_to(element: Element) -> Iterator[str]:
    tag = element.tag
    if not _PLAIN_TAG.fullmatch(tag):
        return
    if tag in _TELLING_TAGS or "-" in tag:
        yield f"//{tag}"
    for attribute in ("id", "itemprop", "role"):
        if _STABLE_NAME.fullmatch(name := element.attr(attribute) or ""):
            yield f"//{tag}[@{attribute}='{name}']"
    for name in filter(_STABLE_NAME.fullmatch, (element.attr("class") or "").split()):
        yield f"//{tag}[contains(concat(' ',normalize-space(@class),' '),' {name} ')]"
