"""A menu under a field's label, such as a sidebar's "Categories", has no record's value. It has all that it may be."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from gleanery.learn.align.outline import Box
from gleanery.learn.columns import Column
from gleanery.learn.features.of_role import Table
from gleanery.learn.features.sample import Sample
from gleanery.learn.normalise import COUNT, plain
from gleanery.schema import Field

OF_MENUS = ("is_menu_item", "value_in_menu")

_NAMED = 0.6
_FEWEST_ITEMS = 3


def of_menus(sample: Sample, field: Field, columns: Sequence[Column], has: Table) -> Table:
    """The features in OF_MENUS. `has` holds the others."""
    menus = _menus_of(sample, field) if field.type == "text" else set()
    if not menus:
        return dict.fromkeys(OF_MENUS, np.zeros(len(columns)))
    names = {_name_of(link.text) for menu in menus for link in _links_in(menu)}
    boxes = (column.first.box for column in columns)
    is_item = np.array([box is not None and not menus.isdisjoint(box.upwards()) for box in boxes])
    texts = ({cell.text for cells in column.cells.values() for cell in cells} for column in columns)
    shares = np.array([fmean(_name_of(text) in names for text in of_column) for of_column in texts])
    is_own = ~is_item * (has["cards"] == 0) * (has["variety"] > 0)
    return dict(zip(OF_MENUS, (is_item, shares * is_own), strict=True))


def _menus_of(sample: Sample, field: Field) -> set[Box]:
    """Return the blocks of links that stand under the field's label, and are the same on most pages."""
    place = sample.place_of(field)
    return {
        box
        for around in sample.surroundings
        for label, box in around.common_blocks
        if sample.vocabulary.of_label(label)[0, place] >= _NAMED and len(_links_in(box)) >= _FEWEST_ITEMS
    }


def _links_in(box: Box) -> list[Box]:
    return [box] if box.tag == "a" else [link for kid in box.kids for link in _links_in(kid)]


def _name_of(text: str) -> str:
    return plain(COUNT.sub("", text[:100]))
