"""What marks a value without being a text on the page: its tooltip, or the icon before it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gleanery.learn.align.outline import RUN, Box, Outline
from gleanery.learn.columns.column import NO_LABEL, Label, Locator, Robustness
from gleanery.learn.columns.icons import do_icons_follow, file_of
from gleanery.learn.columns.labels import LONGEST_LABEL
from gleanery.learn.vocabulary import Vocabulary

_ATTRIBUTES = ("data-label", "data-title", "data-th", "title", "aria-label", "alt", "data-original-title")
_NAMED = 0.9
_STRENGTH = 0.8
_LONGEST_VALUE = 120
_PLAIN_NAME = re.compile(r"[\w .:/-]{2,80}")


class Caption(NamedTuple):
    value: Box
    locator: Locator
    label: Label = NO_LABEL
    """An icon is none, as it may mean several things."""


def captions_in(outline: Outline, vocabulary: Vocabulary) -> Iterator[Caption]:
    anywhere = ".//" if outline.is_record else "//"
    for box in outline.boxes[1:]:
        if box.tag in ("a", "button") or not (box.attributes or box.tag == "svg"):
            continue
        names = [name for name in _ATTRIBUTES if _is_a_label(box.attributes.get(name), vocabulary)]
        if not (names or (icon := _icon_step(box))):
            continue
        value, way = _value_of(box)
        if not value or len(value.text) > _LONGEST_VALUE:
            continue
        if not names:
            yield Caption(value, Locator(Robustness.SCOPED_NAME, f"{box.scope}//{icon}{way}"))
        elif (spelling := box.attributes[names[0]]).casefold() not in value.text.casefold():
            locator = Locator(Robustness.SCOPED_LABEL, f"{anywhere}{box.tag}[@{names[0]}=$label]{way}", spelling)
            yield Caption(value, locator, Label(spelling.strip(), _STRENGTH))


def _is_a_label(text: str | None, vocabulary: Vocabulary) -> bool:
    return bool(text and len(text) <= LONGEST_LABEL and vocabulary.strongest(text) >= _NAMED)


def _icon_step(box: Box) -> str:
    """Return the XPath step that tells an icon from the others, or "" if the box is none."""
    if box.text or box.tag not in ("i", "span", "img", "svg"):
        return ""
    tag, file = "*[name()='svg']" if box.tag == "svg" else box.tag, file_of(box)
    if not _PLAIN_NAME.fullmatch(name := file or (box.tag != "img") * box.attributes.get("class", "")):
        return ""
    by_file = f"contains(@src,'{name}')" if box.tag == "img" else f"*/@*[substring-after(.,'#')='{name}']"
    return f"{tag}[{by_file}]" if file else f"{tag}[@class='{name}']"


def _value_of(box: Box) -> tuple[Box | None, str]:
    """Return the box itself if it has text, or else the one beside it, with the steps to that."""
    if box.text:
        return box, ""
    way = ""
    while box.parent and not box.parent.text and len(box.parent.children) == 1:
        box, way = box.parent, f"{way}/.."
    row = box.parent.children if box.parent else [box]
    axis, step = ("preceding", -1) if do_icons_follow(row) else ("following", 1)
    beside = row[row.index(box) + step :][:1]
    if not (beside and beside[0].text):
        return None, ""
    return beside[0], f"{way}/{axis}-sibling::{RUN if beside[0].tag == RUN else '*'}[1]"
