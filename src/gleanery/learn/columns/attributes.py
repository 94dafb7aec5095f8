"""Columns of attribute values: meta tags, microdata, dates, links, and data that scripts read."""

import re
from collections.abc import Collection, Iterator

from gleanery.learn.align.outline import Box
from gleanery.learn.columns.column import NO_LABEL, Cell, CellSource, ColumnBuilder, Label, Locator, Robustness
from gleanery.learn.columns.labels import spelling_of
from gleanery.learn.columns.lists import item_locators
from gleanery.learn.columns.nodes import Nodes, locators_of, way_to_label
from gleanery.learn.columns.wanted import Wanted
from gleanery.page.text import squeeze

_PLAIN_NAME = re.compile(r"[A-Za-z][\w-]*")
_PLAIN_VALUE = re.compile(r"[\w:. \[\]-]+")
_ALWAYS = frozenset({"content", "datetime"})
_CAPTIONS = frozenset({"alt", "title", "aria-label"})
_READ_ELSEWHERE = frozenset({"class", "src", "data-src", "srcset", "data-srcset"})
PLAYERS = frozenset({"audio", "video", "source", "iframe"})
_CONTACTS = {"mailto": "email", "tel": "phone"}
_LONGEST_VALUE = 200
_OF_A_LINKS_TEXT = 0.9  # "Buy tickets" says where its link leads


def gather_attributes(
    nodes: Nodes, at: int, wanted: Wanted, types: Collection[str], gathering: ColumnBuilder, *, lists: bool
) -> None:
    for box in nodes.outline.boxes:
        if not box.attributes:
            continue
        if box.tag in ("meta", "input", "link") and (named := _by_name(box, nodes.outline.is_record)):
            name, attribute, locator = named
            text = squeeze(box.attributes[attribute])
            if text and (box.tag == "meta" or wanted.names(name) or wanted.shows(name, text)):
                cell = Cell(text, CellSource.META if box.tag == "meta" else CellSource.ATTRIBUTE, box, names=name)
                gathering.add(locator, at, cell)
                if lists:
                    gathering.add_item(locator, at, cell)
            continue
        for name, text in _attributes_of(box, wanted, types):
            cell = Cell(text, CellSource.ATTRIBUTE, box, nodes.labels.get(box.core, NO_LABEL), names=name)
            if name == "src":
                player = box.parent if box.tag == "source" and box.parent else box
                cell.label = Label(player.tag, _OF_A_LINKS_TEXT)
            elif name == "href" and text.partition(":")[0] not in _CONTACTS and _is_named_by_text(cell, wanted):
                cell.label = Label(box.text, _OF_A_LINKS_TEXT)
                gathering.add(
                    Locator(Robustness.SCOPED_LABEL, f"{way_to_label(box)}/@href", spelling_of(box)), at, cell
                )
            if name.startswith("data-"):
                anywhere = "." if nodes.outline.is_record else ""
                gathering.add(Locator(Robustness.NAME, f"{anywhere}//{box.tag}/@{name}"), at, cell)
            for locator in locators_of(box):
                gathering.add(locator._replace(xpath=f"{locator.xpath}/@{name}"), at, cell)
            for locator in item_locators(box) if lists and name == "href" else ():
                gathering.add_item(locator._replace(xpath=f"{locator.xpath}/@{name}"), at, cell)


def _is_named_by_text(link: Cell, wanted: Wanted) -> bool:
    """Under a field's clear label, the link's words are only its title."""
    is_labelled = link.label.strength == 1 and wanted.names(link.label.text)
    return link.box is not None and not is_labelled and wanted.names(link.box.text)


def _by_name(box: Box, relative: bool) -> tuple[str, str, Locator] | None:
    attribute = {"meta": "content", "input": "value", "link": "href"}[box.tag]
    for key in ("property", "itemprop", "name", "id", "rel"):
        name = box.attributes.get(key, "")
        if attribute in box.attributes and _PLAIN_VALUE.fullmatch(name):
            scope = box.scope if key == "itemprop" else "." if relative else ""
            return name, attribute, Locator(Robustness.NAME, f"{scope}//{box.tag}[@{key}='{name}']/@{attribute}")
    return None


def _attributes_of(box: Box, wanted: Wanted, types: Collection[str]) -> Iterator[tuple[str, str]]:
    for name, value in box.attributes.items():
        if name == "href":
            scheme = value.partition(":")[0]
            kind = _CONTACTS.get(scheme, "url")
            taken = kind in types and scheme != "javascript" and not value.startswith("#")
        elif name == "src" and box.tag in PLAYERS:
            taken = "url" in types
        elif name in _READ_ELSEWHERE:
            taken = False
        elif name in _ALWAYS:
            taken = True
        elif name in _CAPTIONS:
            # A caption that spells out a shortened text, or that stands for a picture.
            taken = len(value) <= _LONGEST_VALUE and (
                box.text.endswith(("...", "…")) or wanted.names(value) or wanted.shows(f"{box.step}/@{name}", value)
            )
        else:
            taken = len(value) <= _LONGEST_VALUE and (
                (name.startswith("data-") and wanted.names(name[5:])) or wanted.shows(f"{box.step}/@{name}", value)
            )
        if taken and (text := squeeze(value)) and _PLAIN_NAME.fullmatch(name):
            yield name, text
