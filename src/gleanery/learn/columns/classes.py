"""Columns of values that are written as a class: `star-rating Three`, `rating-4`."""

import re
from collections.abc import Iterator

from gleanery.learn.align.outline import Box
from gleanery.learn.columns.column import NO_LABEL, Cell, CellSource, ColumnBuilder, Locator, Robustness
from gleanery.learn.columns.nodes import Nodes
from gleanery.learn.columns.wanted import Wanted
from gleanery.values.glossary import glossary_of

_PLAIN = re.compile(r"[A-Za-z][\w-]*")
_STEM_AND_END = re.compile(r"([A-Za-z][A-Za-z_-]*?[A-Za-z][_-]*)(\d[\d._-]*)|([A-Za-z][\w-]*[_-])([A-Za-z]+)")


def gather_classes(nodes: Nodes, at: int, wanted: Wanted, gathering: ColumnBuilder) -> None:
    """Without an example, only a number is taken, from an element that is named like a field and has no text."""
    numbers = glossary_of(None).lexicon("numbers").meanings
    for box in nodes.outline.boxes:
        if "class" not in box.attributes or (box.text and not wanted.has_examples):
            continue
        for name, test, pattern, value in _readings(box):
            is_number = value[0].isdigit() or value.lower() in numbers
            if wanted.shows((box.tag, pattern), value) or (is_number and not box.text and wanted.names(name)):
                cell = Cell(value, CellSource.ATTRIBUTE, box, nodes.labels.get(box.core, NO_LABEL), names=name)
                scopes = {
                    "." if nodes.outline.is_record else "": Robustness.NEIGHBOUR,
                    box.scope: Robustness.SCOPED_NAME,
                }
                for scope, hold in scopes.items():
                    xpath = f"{scope}//{box.tag}[has-class('{test}')]/@class"
                    gathering.add(Locator(hold, xpath, pattern=pattern), at, cell)


def _readings(box: Box) -> Iterator[tuple[str, str, str, str]]:
    """Yield what names the value, the class that finds the element, the pattern, and the value."""
    classes = box.attributes["class"].split()
    for place, name in enumerate(classes):
        if parts := _STEM_AND_END.fullmatch(name):
            stem, end = parts[1] or parts[3], parts[2] or parts[4]
            ending = r"\d\S*" if parts[1] else "[A-Za-z]+"
            yield stem, f"{stem}*", f"(?:^| ){stem}({ending})(?: |$)", end
        if _PLAIN.fullmatch(name):
            if place + 1 < len(classes):
                yield name, name, rf"(?:^| ){name} (\S+)", classes[place + 1]
            if place == 1:
                yield name, name, rf"(\S+) {name}(?: |$)", classes[0]
