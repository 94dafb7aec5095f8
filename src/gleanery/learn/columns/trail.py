"""Finds the breadcrumb that names what a page belongs to. It is a record's category where no label gives one."""

from itertools import islice
from typing import NamedTuple

from gleanery.learn.align.outline import Box, Outline
from gleanery.learn.normalise import plain

_MARKS = frozenset("›>»/→＞≫❯")
_MAX_LEAVES = 16
_FIRST_BOXES = 1500


class Crumb(NamedTuple):
    box: Box
    xpath: str
    """It counts from the end, as trails differ in length."""


def parent_crumb(outline: Outline) -> Crumb | None:
    """Return the trail's last link before the page's own name, unless that is its first, which leads home."""
    trail = None if outline.is_record else next(filter(_is_trail, islice(outline.boxes, _FIRST_BOXES)), None)
    if trail is None:
        return None
    xpath = f"({trail.path}//a[normalize-space()])"
    links = outline.boxes_at(xpath)
    ends_with_own = (
        bool(links)
        and trail.text.rstrip("".join(_MARKS) + " ").endswith(links[-1].text)
        and _is_title(links[-1].text, outline)
    )
    if len(links) - ends_with_own < 2:
        return None
    return Crumb(links[-2], f"{xpath}[last()-1]") if ends_with_own else Crumb(links[-1], f"{xpath}[last()]")


def _is_trail(box: Box) -> bool:
    if not 1 < box.leaves <= _MAX_LEAVES:
        return False
    if "crumb" in box.names.lower() or box.attributes.get("itemtype", "").endswith("BreadcrumbList"):
        return True
    if len(box.kids) < 3 or box.kids[0].wrapper.tag not in ("a", "li"):
        return False
    marks = [kid.text[-1] for kid in box.kids[:-1]] if box.tag == "ol" else [kid.text[0] for kid in box.kids[1::2]]
    # Slashes divide other links too.
    return len(set(marks)) == 1 and marks[0] in _MARKS and (marks[0] != "/" or len(marks) > 2 or box.tag == "ol")


def _is_title(text: str, outline: Outline) -> bool:
    return plain(outline.page.title).startswith(plain(text.rstrip(".…")))
