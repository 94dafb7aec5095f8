"""The ways to a clicked node: the locators that the learner would gather for it, on the aligned sample."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from gleanery.annotator.marks.locate import Scope
from gleanery.annotator.marks.node_paths import path_of
from gleanery.annotator.marks.rules.repeats import Repeats, levels_around, term_of
from gleanery.learn.align.outline import Box, Outline, align
from gleanery.learn.columns import Cell, CellSource, Locator, Nodes, Robustness
from gleanery.learn.columns.column import NO_LABEL, ColumnBuilder, Label
from gleanery.learn.columns.lists import gather_lists, item_locators
from gleanery.learn.columns.nodes import gather_nodes, locators_of
from gleanery.learn.columns.running_text import gather_running_text
from gleanery.learn.rank.write_rule import without_last_index
from gleanery.learn.vocabulary import Vocabulary
from gleanery.page.tree import Element
from gleanery.recipe.xpaths import LABEL_TEST
from gleanery.schema import Field

_WHOLE_PAGE = ("/html", "//body")
_LONGEST_LABEL = 45
_WORDS = re.compile(r"[^\W\d_]{2,}(?: [^\W\d_]+)*")


class Alignment:
    """The scopes that one rule has to hold on, as outlines with common XPaths."""

    def __init__(self, scopes: Sequence[Scope]) -> None:
        self.scopes = scopes
        self._outlines = {
            scope: Outline(scope.page, scope.node if isinstance(scope.node, Element) else None) for scope in scopes
        }
        align(list(self._outlines.values()))
        self._boxes: dict[Scope, dict[str, Box]] = {}
        self._ways: dict[tuple[Scope, str, bool], list[tuple[Locator, Label]]] = {}

    def box_at(self, scope: Scope, path: str) -> Box | None:
        """The node's own box, or else the nearest one around it."""
        if scope not in self._boxes:
            self._boxes[scope] = {path_of(box.node): box for box in reversed(self._outlines[scope].boxes)}
        while path and path not in self._boxes[scope]:
            path = path.rpartition("/")[0]
        return self._boxes[scope].get(path)

    def label_of(self, scope: Scope, box: Box) -> Label:
        return self._labels[scope].get(box.core, NO_LABEL)

    def are_labels(self, one: Label, other: Label) -> bool:
        """Two labels stand together somewhere. Two values that a neighbouring cell may have never do."""
        return one.strength >= 0.9 or any({one.text, other.text} <= texts for texts in self._label_texts)

    @cached_property
    def repeats(self) -> Repeats:
        return Repeats(list(self._outlines.values()))

    @cached_property
    def _labels(self) -> dict[Scope, dict[Box, Label]]:
        return {scope: Nodes(outline, _knowing(())).labels for scope, outline in self._outlines.items()}

    @cached_property
    def _label_texts(self) -> list[set[str]]:
        return [{label.text for label in labels.values()} for labels in self._labels.values()]

    def ways_to(self, scope: Scope, path: str, *, many: bool) -> list[tuple[Locator, Label]]:
        """Each with the label that it holds on to. Some lead to a wrapper of the node, which has the same text."""
        if (key := (scope, path, many)) not in self._ways:
            box = self.box_at(scope, path)
            self._ways[key] = list(dict(self._gather(scope, box, path, many)).items()) if box else []
        return self._ways[key]

    def _gather(self, scope: Scope, box: Box, path: str, many: bool) -> Iterator[tuple[Locator, Label]]:
        if rest := path.removeprefix(path_of(box.node)):  # an outline leaves out the insides of large menus
            yield Locator(Robustness.INDEX, box.path + (without_last_index(rest) if many else rest)), NO_LABEL
            return
        outline, vocabulary = self._outlines[scope], _knowing(tuple(_words_around(box)))
        nodes, ways = Nodes(outline, vocabulary), _WaysTo(box)
        gather_nodes([nodes], vocabulary, ways)
        gather_running_text(outline, 0, vocabulary, ways)
        if many:
            gather_lists(nodes, 0, vocabulary, [0], ways)
        # The learner sees only what has text, and a picture or a link around one has none.
        plain = [*locators_of(box), *((*item_locators(box), *_across_levels(box)) if many else ())]
        yield from ((locator, NO_LABEL) for locator in plain)
        yield from _under_term(box) if many else ()
        is_headline = any(level.tag == "h1" for level, _ in levels_around(box))  # what stands before that is no label
        for locator, label in (way for way in ways.found if not (is_headline and way[0].label)):
            yield locator, label
            if locator.label and box.scope.startswith("/") and (locator.xpath or "").startswith(f"{box.scope}//"):
                yield locator._replace(xpath=(locator.xpath or "").removeprefix(box.scope)), label._replace(strength=0)
            if many and locator.label and locator.xpath:
                yield locator._replace(xpath=without_last_index(locator.xpath)), label


@lru_cache(maxsize=16)
def aligned(scopes: tuple[Scope, ...]) -> Alignment:
    return Alignment(scopes)


class _WaysTo(ColumnBuilder):
    """Keeps only the locators of one box."""

    def __init__(self, box: Box) -> None:
        self._box = box
        self.found: list[tuple[Locator, Label]] = []

    def add(self, locator: Locator, at: int, cell: Cell) -> None:
        if cell.box is None or cell.box.core is not self._box.core:
            return
        if locator.xpath in _WHOLE_PAGE and self._box.tag != "body":
            return
        if cell.source == CellSource.RUNNING_TEXT and cell.label.strength < 1:
            # The words find the node, but only a colon shows them to be no part of the value.
            if "$label" in (locator.xpath or ""):
                self.found.append((locator._replace(side=None), cell.label))
        elif cell.source != CellSource.RUNNING_TEXT or cell.box.text.startswith(cell.label.text):
            self.found.append((locator, cell.label if locator.label else NO_LABEL))

    def add_item(self, locator: Locator, at: int, cell: Cell) -> None:
        if cell.box and cell.box.core is self._box.core:
            self.found.append((locator, Label(locator.label, 0.7) if locator.label else NO_LABEL))


def _under_term(box: Box) -> Iterator[tuple[Locator, Label]]:
    """All the descriptions that one term of a `dl` has."""
    for level, below in levels_around(box):
        if level.tag == "dd" and level.parent and (term := term_of(level)):
            steps = "".join(f"/{step.step}" for step in below)
            xpath = f"{level.parent.path}/dd[preceding-sibling::dt[1]{LABEL_TEST}]{steps}"
            yield Locator(Robustness.SCOPED_LABEL, xpath, term.text), Label(term.text, 0.9)


def _across_levels(box: Box) -> Iterator[Locator]:
    """The same place in each of a list's items, such as one column of a table."""
    for level, below in levels_around(box):
        if level.parent and not level.is_anchor:
            steps = "".join(f"/{step.step}[{step.index}]" for step in below)
            hold = Robustness.NAME if level.parent.is_anchor else Robustness.INDEX
            yield Locator(hold, f"{level.parent.path}/{level.step}{steps}")
            yield Locator(Robustness.NEIGHBOUR, f"{level.shape}{steps}")


def _words_around(box: Box) -> Iterator[str]:
    """A person need not name a field as its page does, so whatever stands beside the node may be its label."""
    if len(box.text) <= _LONGEST_LABEL and any(map(str.isdigit, box.text)):
        yield from _WORDS.findall(box.text)
    for level, _ in levels_around(box):
        kids = level.parent.kids if level.parent else []
        place = kids.index(level) if level in kids else 0
        after = kids[place + 1 : place + 2] if level.core is box.core else []
        before = kids[:1] + kids[place - 1 : place] if place else []
        yield from (other.text for other in (*before, *after) if len(other.text) <= _LONGEST_LABEL)


@lru_cache(maxsize=8)
def _knowing(labels: tuple[str, ...]) -> Vocabulary:
    return Vocabulary([Field(name="-", labels=labels)])
