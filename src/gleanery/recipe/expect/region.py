"""Where a value stands: the blocks around it, below the one that it shares with the page's headline."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal
from urllib.parse import urlsplit

from gleanery.page import Page
from gleanery.page.markup.boilerplate import BOILERPLATE_TAGS, names_other_records
from gleanery.page.markup.styles import STRUCK_TAGS
from gleanery.page.text import is_shorter_than, squeeze
from gleanery.page.tree import Document, Element, Node

Objection = Literal["struck", "hidden", "label", "boilerplate", "another record"]

_STEADY_CLASS = re.compile(r"[^\W\d][^\s\d/\[\]]*")
_LABEL_TAGS = frozenset({"dt", "th"})
_HEADINGS = "h2, h3, h4, h5, h6"
_LONGEST_CARD, _MOST_LINKS = 600, 4
_STYLED = 4  # blocks, from the value outwards, in which a striking out or a hiding is looked for


def blocks_around(element: Element, page: Page, scope: Node) -> list[Element]:
    """List the element and its ancestors, the outermost first, as far as they don't hold the whole record."""
    shared = page.headline_blocks if type(scope) is Document else (scope,)
    blocks = []
    block: Node | None = element
    while type(block) is Element and block not in shared and block.tag != "body":
        blocks.append(block)
        block = block.parent
    return blocks[::-1]


def path_of(blocks: Sequence[Element], page: Page) -> str:
    """Write the blocks as in `div.buy/p.price[struck]`."""
    return "/".join(_steps(blocks, page)) or "."


def objection_to(blocks: Sequence[Element], known: Sequence[str], page: Page, scope: Node) -> Objection | None:
    """Say why a value in these blocks is not the record's own. The blocks on the `known` paths raise none."""
    steps = _steps(blocks, page)
    if not steps or "/".join(steps) in known:
        return None
    known_steps = {step for path in known for step in path.split("/")}
    for effect in ("struck", "hidden"):
        if f"[{effect}]" in "".join(steps) and f"[{effect}]" not in "".join(known):
            return effect
    if blocks[-1].tag in _LABEL_TAGS and steps[-1] not in known_steps:
        return "label"
    if type(scope) is not Document:
        return None
    objection: Objection | None = None
    for depth, (block, step) in enumerate(zip(blocks, steps, strict=True), 1):
        if ("." in step and step in known_steps) or any(path.split("/")[:depth] == steps[:depth] for path in known):
            continue
        if names_other_records(block) or _is_card(block, blocks[-1], page):
            return "another record"
        if block.tag in BOILERPLATE_TAGS:
            objection = "boilerplate"
    return objection


def _steps(blocks: Sequence[Element], page: Page) -> list[str]:
    steps, effect_on, first_styled = [], page.styles.effect_on, len(blocks) - _STYLED
    for at, block in enumerate(blocks):
        step = _named_step(tag := block.tag, block.attr("class"))
        effect = effect_on(block) if at >= first_styled or tag in STRUCK_TAGS else None
        steps.append(f"{step}[{effect}]" if effect else step)
    return steps


@lru_cache(maxsize=16384)
def _named_step(tag: str, classes: str | None) -> str:
    name = next(filter(_STEADY_CLASS.fullmatch, (classes or "").split()), None)
    return f"{tag}.{name}" if name else tag


def _is_card(block: Element, value: Element, page: Page) -> bool:
    """Tell whether the block is a short one whose title leads to a page like this one."""
    if not is_shorter_than(block, _LONGEST_CARD):
        return False
    links = [block] if block.tag == "a" else block.select("a[href]")
    if not links or (text := squeeze(block.text)) == squeeze(value.text):
        return False
    if len({link.attr("href") for link in links}) > _MOST_LINKS:
        return False
    pictured = {link.attr("href") for link in links if link.select_one("img")}
    for link in links:
        title, reference = squeeze(link.text), link.attr("href") or "#"
        if not title or reference.startswith(("#", "?", "javascript:")) or link.closest("th, dt"):
            continue
        is_set_as_title = reference in pictured or bool(link.closest(_HEADINGS) or link.select_one(_HEADINGS))
        if not page.url:  # a saved page may have no address, and then a card is known by standing among its like
            if (is_set_as_title or (block.tag != "tr" and _leads(link, text, value))) and _has_a_twin(block):
                return True
        elif (is_set_as_title or _leads(link, text, value)) and _is_peer(reference, page.url, page):
            return True
    return False


def _leads(link: Element, text: str, value: Element) -> bool:
    """Tell whether the text starts with the link, which is not just the first in a list of links."""
    own = value.closest("a") or value.select_one("a")
    is_listed = own is not None and squeeze(own.text) == squeeze(value.text)
    return text.startswith(squeeze(link.text)) and not is_listed


def _has_a_twin(block: Element) -> bool:
    kind = (block.tag, block.attr("class"))
    siblings = block.parent.children if block.parent and (kind[1] or block.tag in ("li", "article")) else ()
    return sum(type(other) is Element and (other.tag, other.attr("class")) == kind for other in siblings) > 1


def _is_peer(reference: str, url: str, page: Page) -> bool:
    here, there = urlsplit(url), urlsplit(page.absolute(reference) or url)
    if here.netloc != there.netloc or (here.path, here.query) == (there.path, there.query):
        return False
    mine, theirs = (address.path.strip("/").split("/") for address in (here, there))
    if len(mine) != len(theirs) or not theirs[0]:
        return False
    return len(mine) == 1 or any(map(str.__eq__, mine, theirs))
