"""What repeats on the sample. One page can't tell: a list may have one item there, and a layout two like wrappers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from statistics import fmean

from gleanery.learn.align.choose_pages import spread
from gleanery.learn.align.outline import RUN, Box, Outline
from gleanery.page.tree import Element
from gleanery.recipe.expect import row

_LEVELS_UP = 6
_LEVELS_TO_A_RECORD = 10
_LEVELS_COMPARED = 4
_MAX_COMPARED = 24
_ALIKE = 0.4
_STEADY = 0.75
_ITEM_TAGS, _CELL_TAGS = ("li", "tr"), ("td", "th")

_Labelling = Callable[[Box], str]


class Repeats:
    def __init__(self, outlines: Sequence[Outline]) -> None:
        self._by_shape: list[dict[str, list[Box]]] = [defaultdict(list) for _ in outlines]
        for by_shape, outline in zip(self._by_shape, outlines, strict=True):
            for box in outline.boxes:
                by_shape[box.shape].append(box)
        self._labellings: dict[str, _Labelling | None] = {}

    def siblings_of(self, box: Box, *, are_records: bool) -> tuple[list[Box], bool]:
        """Give the box's like at the nearest level at which it is repeated, and whether a label sets their bounds.

        Rows that each have a label of their own are a record's fields, and no list, unless they are marked as records.
        """
        for level, below in levels_around(box):
            if level.tag in _CELL_TAGS or not level.parent:  # a row's cells are its fields
                continue
            alike = [other for other in level.parent.children if other.step == level.step]
            label = self._labelling(level)
            own = label(level) if label and not (are_records and label is _label_within) else ""
            is_labelled = own.rstrip(":") not in ("", box.text.rstrip(":："))
            if label and is_labelled:
                alike = [other for other in alike if label(other) == own]
            for step in below:
                alike = [c for other in alike for c in other.children if (c.step, c.index) == (step.step, step.index)]
            if len(alike) > 1 or is_labelled:
                return alike, is_labelled
        return [box], False

    def records_around(self, box: Box, is_allowed: Callable[[Box], bool], *, is_nested: bool) -> list[Box]:
        """List the box and those around it that may be one record of a list, the likeliest first."""
        levels = [level for level in islice(box.upwards(), _LEVELS_TO_A_RECORD) if is_allowed(level)]
        levels = [level for level in levels if level.tag not in (RUN, *_CELL_TAGS)]
        repeated = [level for level in levels if self._is_repeated(level)]
        items = [level for level in repeated if level.tag in _ITEM_TAGS]
        full = [level for level in repeated if self._has_fields(level) and not self._labelling(level)]
        likely = [level for level in repeated if level in full or (is_nested and level in items)]
        lone_items = [level for level in levels if level.tag in _ITEM_TAGS]
        return list(dict.fromkeys([*likely, *items])) or repeated[:1] or lone_items[:1]

    def _like(self, box: Box) -> list[Box]:
        return [other for by_shape in self._by_shape for other in by_shape.get(box.shape, ())]

    def _is_repeated(self, box: Box) -> bool:
        """Tell whether it has siblings on some page that are built as it is."""
        pairs = [(one, other) for one, other in pairwise(self._like(box)) if one.parent and one.parent is other.parent]
        if not pairs or box.tag in _ITEM_TAGS:
            return bool(pairs)
        return fmean(_likeness(*pair) for pair in spread(pairs, _MAX_COMPARED)) >= _ALIKE

    def _has_fields(self, box: Box) -> bool:
        like = spread(self._like(box), _MAX_COMPARED)
        return 2 * sum(other.leaves + bool(other.node.select_one("img")) > 1 for other in like) > len(like)

    def _labelling(self, box: Box) -> _Labelling | None:
        """Give what reads the labels of the box and its siblings, if the same few labels are on most pages."""
        if box.shape not in self._labellings:
            self._labellings[box.shape] = None
            # One page under two addresses shows nothing to be steady.
            rows = (by_shape.get(box.shape, []) for by_shape in self._by_shape)
            pages = {tuple(one.text for one in boxes): boxes for boxes in rows}.values()
            for label in (_label_before, _label_within) if len(pages) > 1 or box.tag == "dd" else ():
                counts = Counter(text for boxes in pages for text in _labels_of(boxes, label))
                if sum(count >= _STEADY * len(pages) for count in counts.values()) > 1:
                    self._labellings[box.shape] = label
                    break
        return self._labellings[box.shape]


def levels_around(box: Box) -> Iterator[tuple[Box, list[Box]]]:
    """The box and those around it, each with the boxes that lead down from it."""
    below: list[Box] = []
    while box.parent and len(below) < _LEVELS_UP:
        yield box, below
        box, below = box.parent, [box, *below]


def term_of(box: Box) -> Box | None:
    """Give the nearest sibling before the box that is of another kind, as a `dt` is to its `dd`s."""
    kids = box.parent.kids if box.parent else []
    before = kids[: kids.index(box)] if box in kids else []
    return next((other for other in reversed(before) if other.step != box.step), None)


def _labels_of(boxes: Sequence[Box], label: _Labelling) -> set[str]:
    """Give none where siblings share a label that each has within it: that is a badge, or a stock phrase."""
    labelled = [(box.parent, text) for box in boxes[:_MAX_COMPARED] if (text := label(box))]
    if label is _label_within and len(set(labelled)) < len(labelled):
        return set()
    return {text for _, text in labelled if any(map(str.isalpha, text)) and not any(map(str.isdigit, text))}


def _label_before(box: Box) -> str:
    """Separators such as "and" are loose text, so only an element counts."""
    return term.text if (term := term_of(box)) and term.tag != RUN else ""


def _label_within(box: Box) -> str:
    return row.label_of(box.node) if isinstance(box.node, Element) else ""


def _likeness(one: Box, other: Box) -> float:
    first, second = set(_inner_steps(one)), set(_inner_steps(other))
    return len(first & second) / len(first | second) if first or second else 1


def _inner_steps(box: Box, above: str = "", depth: int = 1) -> Iterator[str]:
    for child in box.children[:_MAX_COMPARED]:
        yield (steps := f"{above}/{child.step}")
        if depth < _LEVELS_COMPARED:
            yield from _inner_steps(child, steps, depth + 1)
