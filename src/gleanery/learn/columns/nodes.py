"""Columns of whole nodes, each reached by its label, its name or its path."""

from collections import Counter
from collections.abc import Iterator, Sequence

from gleanery.learn.align.outline import RUN, Box, Outline
from gleanery.learn.columns.captions import captions_in
from gleanery.learn.columns.column import NO_LABEL, Cell, CellSource, ColumnBuilder, Label, Locator, Robustness
from gleanery.learn.columns.labels import Pairing, pairings_in
from gleanery.learn.columns.trail import parent_crumb
from gleanery.learn.vocabulary import Vocabulary
from gleanery.recipe.xpaths import LABEL_TEST

_DEEPEST_UNDER_LABEL = 5
_LONGEST_SPELLING = 80


class Nodes:
    """The cells of one outline. A box and the wrappers around it share one."""

    def __init__(self, outline: Outline, vocabulary: Vocabulary) -> None:
        self.outline = outline
        self.pairings = list(pairings_in(outline, vocabulary))
        self.crumb = parent_crumb(outline)
        self.cells: dict[Box, Cell] = {}
        self.labels: dict[Box, Label] = {}
        for pairing in self.pairings:
            for box, _ in _leading(pairing.value_box):
                # A clear label further out beats a doubtful one beside the box.
                if _worth(pairing.label, vocabulary) >= _worth(self.labels.get(box.core, NO_LABEL), vocabulary):
                    self.labels[box.core] = pairing.label
        self.captions = list(captions_in(outline, vocabulary))
        for value, _, label in self.captions:
            if _worth(label, vocabulary) > _worth(self.labels.get(value.core, NO_LABEL), vocabulary):
                self.labels[value.core] = label
        for header, table_cell in zip(outline.headers, outline.boxes[0].children, strict=False):
            self.labels |= {box.core: Label(header, 0.9) for box, _ in _leading(table_cell) if header}
        for box in outline.boxes:
            if box.text:
                if box.core not in self.cells:
                    self.cells[box.core] = Cell(
                        box.text, CellSource.NODE, box.core, self.labels.get(box.core, NO_LABEL)
                    )
                self.cells[box] = self.cells[box.core]


def gather_nodes(sample: Sequence[Nodes], vocabulary: Vocabulary, gathering: ColumnBuilder) -> None:
    pages_with: Counter[str] = Counter()
    repeated: set[tuple[str, str]] = set()
    for nodes in sample:
        counts = Counter(
            (pairing.label_box.tag, pairing.label.text) for pairing in nodes.pairings if not pairing.label.follows
        )
        pages_with.update({pairing.label.text for pairing in nodes.pairings})
        repeated.update(key for key, count in counts.items() if count > 1)
    for at, nodes in enumerate(sample):
        for box, cell in nodes.cells.items():
            for locator in (*locators_of(box), *_by_telling_names(box, nodes.outline, vocabulary)):
                gathering.add(locator, at, cell)
        for caption in nodes.captions:
            gathering.add(caption.locator, at, nodes.cells[caption.value])
        if nodes.crumb:
            gathering.add(Locator(Robustness.SCOPED_NAME, nodes.crumb.xpath), at, nodes.cells[nodes.crumb.box])
        for pairing in nodes.pairings:
            label = pairing.label
            is_shared = pages_with[label.text] >= max(2, len(sample) / 4)
            is_known = vocabulary.strongest(label.text) >= (0.3 if label.strength >= 0.7 else 0.6)
            is_label = is_known or (label.strength >= 0.9 and (is_shared or len(sample) < 4))
            if (is_label or is_shared) and len(spelling := pairing.spelling) <= _LONGEST_SPELLING:
                alone = (pairing.label_box.tag, label.text) not in repeated
                doubtful = Robustness.STEADY_TEXT if label.strength >= 0.7 else Robustness.NEIGHBOUR
                holds = (Robustness.LABEL, Robustness.SCOPED_LABEL) if is_label else (doubtful, doubtful)
                for hold, start in zip(holds, _ways_to_label(pairing, alone), strict=True):
                    for box, way in _leading(pairing.value_box) if start else ():
                        locator = Locator(
                            hold if box.leaves < 4 or is_label else Robustness.INDEX,
                            start + pairing.way + way,
                            spelling,
                        )
                        gathering.add(locator, at, nodes.cells[box])


def locators_of(box: Box) -> Iterator[Locator]:
    """The ways to a box that need no label."""
    if box.is_anchor:
        yield Locator(Robustness.NAME, box.path)
        return
    yield Locator(Robustness.INDEX, box.path)
    if is_named(box):
        yield Locator(Robustness.SCOPED_NAME, f"{box.scope}//{box.step}")
        if box.scope not in ("", "."):
            yield Locator(Robustness.NEIGHBOUR, f"{'.' if box.scope[0] == '.' else ''}//{box.step}")
    elif box.parent and is_named(box.parent) and not box.parent.is_anchor:
        yield Locator(Robustness.NEIGHBOUR, f"{box.parent.scope}//{box.parent.step}/{box.step}[{box.index}]")


def _by_telling_names(box: Box, outline: Outline, vocabulary: Vocabulary) -> Iterator[Locator]:
    """The ways by its names that are like a field's. Its path has a commoner name, if some pages lack the box."""
    steady = box.steps[0]
    if len(steady) > 1 and not outline.is_record and max(map(vocabulary.strongest, box.names.split())) >= 0.6:
        for step in steady:
            if step != box.step and vocabulary.strongest(step.split("'")[1]) >= 0.6:
                yield Locator(Robustness.SCOPED_NAME, f"//{step}")


def is_named(box: Box) -> bool:
    return "'" in box.step


def way_to_label(label: Box) -> str:
    """Within its anchor, so that the same label in a similar listing is not taken for it."""
    parent = label.parent
    step = f"{parent.tag}/text()" if label.tag == RUN and parent else label.tag
    if label.tag == RUN and parent and parent.is_anchor:
        return f"{parent.path}/text(){LABEL_TEST}"
    if label.tag == RUN and parent and parent.path == ".":
        return f"./text(){LABEL_TEST}"
    return f"{label.scope}//{step}{LABEL_TEST}"


def _ways_to_label(pairing: Pairing, alone: bool) -> tuple[str, str]:
    """From anywhere, if no page has the label twice; and from its anchor."""
    box, scoped = pairing.label_box, way_to_label(pairing.label_box)
    if not alone or box.tag == RUN or box.scope in ("", "."):
        return "", scoped
    return f"{'.' if box.scope[0] == '.' else ''}//{box.tag}{LABEL_TEST}", scoped


def _leading(box: Box) -> Iterator[tuple[Box, str]]:
    """The box and the boxes that its text begins with, each with the steps down to it."""
    way = ""
    for _ in range(_DEEPEST_UNDER_LABEL):
        yield box, way
        if not box.kids:
            return
        box = box.kids[0]
        way += f"/{box.step}[{box.index}]"


def _worth(label: Label, vocabulary: Vocabulary) -> float:
    return label.strength + 0.5 * vocabulary.knows(label.text)
