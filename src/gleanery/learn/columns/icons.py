"""The small pictures that stand beside a value in place of a label: empty elements, images and emoji."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import PurePosixPath

from gleanery.learn.align.anchors import NAMING_ATTRIBUTES
from gleanery.learn.align.outline import Box
from gleanery.learn.meaning.language_files import language_words

# Stars are left out, since a row of them is a rating.
PICTOGRAPH = r"[\u231a-\u23ff\u2600-\u2604\u260e-\u27bf\u2b50\U0001f300-\U0001faff\ufe0f\u200d]"

_PICTOGRAPH = re.compile(PICTOGRAPH)
_NAMES = ("class", "alt", "title", "aria-label", *NAMING_ATTRIBUTES)
_ICON_FILE = re.compile(r"(?:[\w.-]*ico[\w.-]*|[\w.-]+\.(?:svg|gif)|(?<=icons/)[\w.-]+|(?<=icon/)[\w.-]+)$")
_LONGEST_ROW = 12
_LONGEST_EMOJI = 3  # characters


def icon_names(box: Box, outer: Box) -> str:
    """Return the names of the icons at the edge of the box, and just beside `outer`, which wraps it."""
    siblings = outer.parent.children if outer.parent and len(outer.parent.children) <= _LONGEST_ROW else [outer]
    place = siblings.index(outer)
    before = siblings[place + 1 :][:1] if do_icons_follow(siblings) else siblings[:place][-1:]
    within = box.children[-1:] if do_icons_follow(box.children) else box.children[:1]
    icons = [inner for icon in (*before, *within) if not icon.text for inner in (icon, *icon.children[:1])]
    texts = [box.text, *(icon.text for icon in before if len(icon.text) <= _LONGEST_EMOJI)]
    emoji = (unicodedata.name(text[0], "").lower() for text in texts if _PICTOGRAPH.match(text))
    names = (icon.attributes.get(name) for icon in icons for name in _NAMES)
    return " ".join(filter(None, (*names, *(PurePosixPath(file_of(icon)).stem for icon in icons), *emoji)))


def emoji_names(emoji: str) -> str:
    """Return its name, with the labels that such a picture stands for."""
    name = unicodedata.name(emoji, "").lower()
    meant = (label for label, pictures in language_words("icons").items() if not set(pictures).isdisjoint(name.split()))
    return " ".join([name, *meant])


def do_icons_follow(row: Sequence[Box]) -> bool:
    """Whether each icon stands after its number, as in `3 <i class="bed"></i> 2 <i class="bath"></i>`."""
    is_in_turn = all(box.text[:1].isdigit() for box in row[::2]) and not any(box.text for box in row[1::2])
    return is_in_turn and len(row) % 2 == 0


def file_of(icon: Box) -> str:
    """Return the name of the file or symbol that draws the icon, if it has one."""
    if icon.tag == "img":
        return found[0] if (found := _ICON_FILE.search(icon.attributes.get("src", "")[-80:])) else ""
    use = icon.node.select_one("use") if icon.tag == "svg" else None
    return (use.attr("href") or use.attr("xlink:href") or "").rpartition("#")[2] if use else ""
