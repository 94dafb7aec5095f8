"""Columns of images. Each page's main picture is given the label that pages leave unsaid."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence

from gleanery.learn.align.outline import Box, Outline
from gleanery.learn.columns.column import NO_LABEL, Cell, CellSource, ColumnBuilder, Label, Locator, Robustness
from gleanery.learn.columns.lists import item_locators
from gleanery.learn.columns.nodes import Nodes, locators_of
from gleanery.learn.normalise import plain
from gleanery.page.images import image_address
from gleanery.page.text import squeeze
from gleanery.page.tree import Element

_MAIN = Label("image", 1.0)
_BACKGROUND = re.compile(r"background[^;]*url\((?!['\"]?data:)")
_DECORATION = re.compile(
    r"\.(?:svg|gif)\b|(?<!\d)\d\dx\d\d(?!\d)|(?<![a-z])(?:logo|icon|sprite|avatar|badge|flag|banner|button|star)s?(?![a-z])",
    re.I,
)
_PROMINENT = re.compile(r"main|primary|hero|featured|cover|poster|gallery|zoom|large", re.I)
_TO_IMAGE = re.compile(r"^#|^javascript:|\.(?:jpe?g|png|webp|avif|gif)\b|^$", re.I)
_BOILERPLATE = frozenset({"nav", "footer", "aside"})
_LEVELS_UP = 5
_ICON, _LARGE = 64, 250  # pixels
_MIN_PROMINENCE = -3.5


def gather_pictures(sample: Sequence[Nodes], gathering: ColumnBuilder, *, lists: bool) -> None:
    found = [{box: address for box in nodes.outline.boxes if (address := _address_of(box))} for nodes in sample]
    pages_with = Counter(address for on_page in found for address in set(on_page.values()))
    mixed = {way for addresses in found for way in _mixed_lists(addresses)} if lists else set()
    for at, (nodes, addresses) in enumerate(zip(sample, found, strict=True)):
        own = {box: address for box, address in addresses.items() if pages_with[address] <= max(1, len(sample) / 2)}
        main = _main_picture(own, nodes.outline)
        for box, address in addresses.items():
            label = _MAIN if box is main else nodes.labels.get(box.core, NO_LABEL)
            cell = Cell(address, CellSource.ATTRIBUTE, box, label, names="src")
            ways = [(gathering.add, way) for way in locators_of(box)]
            # The first picture of a text stands in another paragraph on each page.
            is_loose = box.tag == "img" and not nodes.outline.is_record
            ways += [(gathering.add, Locator(Robustness.NEIGHBOUR, f"{box.scope}//img"))] * is_loose
            ways += [(gathering.add_item, way) for way in item_locators(box) if way not in mixed] if lists else []
            for add, way in ways:
                add(
                    way._replace(picture=True) if box.tag == "img" else way._replace(xpath=f"{way.xpath}/@style"),
                    at,
                    cell,
                )


def _mixed_lists(pictures: Collection[Box]) -> set[Locator]:
    """Return the ways that reach both the page's own pictures and those of other pages, such as related products."""
    own, teasers = set[Locator](), Counter[Locator]()
    for box in pictures:
        (teasers if _is_teaser(box) else own).update(set(item_locators(box)))
    return {way for way in own if teasers[way] > 1}


def _is_teaser(picture: Box) -> bool:
    return any(box.tag == "a" and not _TO_IMAGE.search(box.attributes.get("href", "")) for box in picture.upwards())


def _address_of(box: Box) -> str:
    if box.tag == "img":
        return image_address(box.node) if isinstance(box.node, Element) else ""
    style = box.attributes.get("style", "")
    return squeeze(style) if _BACKGROUND.search(style) else ""


def _main_picture(addresses: dict[Box, str], outline: Outline) -> Box | None:
    headlines = [box for box in outline.boxes if box.tag == "h1" and box.text]
    in_title = [box for box in headlines if plain(box.text) in plain(outline.page.title)]
    headline = next(iter(in_title or headlines), None)
    scores = {box: _prominence(box, address, headline, outline) for box, address in addresses.items()}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] > _MIN_PROMINENCE else None


def _prominence(box: Box, address: str, headline: Box | None, outline: Outline) -> float:
    """Large, near the headline, described by it, and no teaser for another page."""
    around = list(box.upwards())
    names = " ".join(outer.names for outer in around[:_LEVELS_UP])
    sizes = [int(size) for name in ("width", "height") if (size := box.attributes.get(name, "")[:5]).isdecimal()]
    alt = plain(box.attributes.get("alt", ""))
    name = plain(headline.text if headline else outline.page.title)
    return (
        (0 if not sizes else -4 if max(sizes) < _ICON else 1.5 if max(sizes) >= _LARGE else -0.5)
        + 2 * (len(alt) > 3 and bool(name) and (alt in name or name in alt))
        + (_PROMINENT.search(names) is not None)
        - 3 * (_DECORATION.search(f"{address.rpartition('/')[2]} {box.names}") is not None)
        - 3 * any(outer.tag in _BOILERPLATE for outer in around)
        - 1.5 * (_is_teaser(box) and not outline.is_record)
        - 1.5 * ("thumbnails" in names.lower() and not outline.is_record)
        - 0.5 * math.log2(1 + abs(box.order - (headline.order if headline else 0)))
    )
