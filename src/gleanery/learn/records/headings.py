"""Columns that come from headings: a row's cell under one, and the values that a record inherits from around it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from gleanery.learn.align.outline import HEADING_TAGS, RUN, Box, Outline
from gleanery.learn.columns import Cell, CellSource, Column, Locator, Nodes, Robustness
from gleanery.learn.columns.column import NO_LABEL, ColumnBuilder, Label
from gleanery.learn.columns.nodes import is_named
from gleanery.learn.features.sample import Sample, find_value
from gleanery.learn.records.blocks import BlockKind, boxes_in
from gleanery.learn.records.header_rows import is_header
from gleanery.learn.records.runs import Block
from gleanery.learn.vocabulary import Vocabulary
from gleanery.page.tables import column_heading, heading_key, row_heading, table_of
from gleanery.page.tabs import tab_of
from gleanery.page.tree import Element
from gleanery.recipe.xpaths import CELL, COLUMN_HEADING, ROW_HEADING, TAB

_LEVELS_UP = 7
_MAX_STEPS = 3
_MAX_LEAVES = 25
_MAX_INHERITED = 24
_LONGEST_INHERITED = 200
_LONGEST_HEADING = 30
_ANY_HEADING = f"*[{' or '.join(f'self::{tag}' for tag in sorted(HEADING_TAGS))}]"


def headings_over(start: Box) -> list[str]:
    """The heading over each child of a table's row, or of a block that is laid out like one."""
    if isinstance(row := start.node, Element) and (table := table_of(row)):
        cells = table.grid[row]
        places = [cells.index(cell) for cell in dict.fromkeys(cells)] if table.headings else []
        return ["".join(table.heading_texts[place : place + 1]) for place in places]
    for outer in islice(start.upwards(), 2):
        first = outer.parent.kids[0] if outer.parent and outer.parent.kids else outer
        while len(first.children) == 1:
            first = first.children[0]
        texts = [box.text for box in first.children]
        are_short = all(len(text) <= _LONGEST_HEADING and not any(map(str.isdigit, text)) for text in texts)
        is_apart = first.wrapper.attributes.get("class") != start.attributes.get("class") or is_header(first)
        if are_short and is_apart and start not in first.upwards() and 2 < len(texts) == len(start.children):
            return texts
    return []


def by_heading(columns: list[Column], sample: Sequence[Nodes]) -> list[Column]:
    """Add the ways into a row's cells by their heading and their number, as classes often differ from row to row."""
    builder = ColumnBuilder()
    known = {_cells_of(column): column for column in columns if not column.is_list}
    for at, nodes in enumerate(sample):
        root, headers = nodes.outline.boxes[0], nodes.outline.headers
        keys = [*map(heading_key, headers)]
        for place, top in enumerate(root.children if root.tag == "tr" else ()):
            heading = "".join(headers[place : place + 1])
            starts = [Locator(Robustness.INDEX, f"./*[{place + 1}]")]
            if place and top is root.children[-1]:
                starts.append(Locator(Robustness.INDEX, "./*[last()]"))
            if (key := heading_key(heading)) and keys.index(key) == place:
                starts.append(Locator(Robustness.LABEL, CELL, key))
            for box, way in _ways_down(top):
                cells = [(way, nodes.cells[box])] if box.text else []
                if href := box.attributes.get("href", "").strip():
                    label = Label(heading, 0.9) if heading else NO_LABEL
                    cells.append((f"{way}/@href", Cell(href, CellSource.ATTRIBUTE, box, label, "href")))
                for start in starts:
                    for rest, cell in cells:
                        builder.add(start._replace(xpath=f"{start.xpath}{rest}"), at, cell)
    added = []
    for column in builder.columns():
        if same := known.get(_cells_of(column)):
            same.locators = sorted([*column.locators, *same.locators], key=lambda locator: locator.hold)
        elif len(set(column.texts)) > 1 or column.locators[0].label:
            added.append(column)
    return [*columns, *added]


def _cells_of(column: Column) -> tuple[object, ...]:
    return tuple((at, cells[0].box, cells[0].text, cells[0].source) for at, cells in column.cells.items())


def inherited(
    kind: BlockKind, blocks: Sequence[tuple[int, Block]], around: Sample, vocabulary: Vocabulary
) -> list[Column]:
    """Columns of what several blocks share: their section's heading, their building, the heading of their column."""
    ways: dict[str, dict[int, Box]] = defaultdict(dict)
    shared: set[str] = set()
    for place, (at, block) in enumerate(blocks):
        outline = around.outlines[at]
        start = outline.by_node[kind.parts[block].place] if kind.parts else block[0]
        for xpath, top, is_shared in _contexts(start, kind, outline):
            for box, way in _ways_down(top):
                if box.text and len(box.text) <= _LONGEST_INHERITED and (box.leaves == 1 or _is_one_line(box)):
                    ways[xpath + way].setdefault(place, box.core)
                    if is_shared:
                        shared.add(xpath + way)
    builder, cells = ColumnBuilder(), {box: _inherited_cell(box) for boxes in ways.values() for box in boxes.values()}
    for xpath, boxes in ways.items():
        if xpath in shared and 2 * len(boxes) > len(blocks):
            for place, box in boxes.items():
                builder.add(
                    Locator(Robustness.NEIGHBOUR if "*[" in xpath else Robustness.SCOPED_NAME, xpath), place, cells[box]
                )

    def may_matter(column: Column) -> bool:
        """What is the same all over a page must be named or be a date, and the page must be no record itself."""
        pages, first = [blocks[place][0] for place in column.cells], column.first
        if len(set(zip(pages, column.texts, strict=True))) > len(set(pages)):
            return True
        is_date = (
            len(set(column.texts)) > 1 and (day := find_value("date", first.text, around.plain_format)) and day.marked
        )
        is_named = (
            vocabulary.of_names(f"{first.names} {first.label.text}")[0, 1:].max(initial=0) >= 0.6
        )  # the first field names the record
        return not around.record_name and bool(is_date or is_named)

    return list(filter(may_matter, builder.columns()))[:_MAX_INHERITED]


def _contexts(start: Box, kind: BlockKind, outline: Outline) -> Iterator[tuple[str, Box, bool]]:
    """Each box that heads the block, with the XPath to it and whether it heads other blocks too."""
    if isinstance(node := start.node, Element) and start.tag != "tr":
        for variable, cells in ((COLUMN_HEADING, column_heading(node)), (ROW_HEADING, row_heading(node))):
            boxes = (box for box in map(outline.by_node.get, cells) if box and box.leaves <= _MAX_LEAVES)
            yield from ((variable, box, True) for box in boxes if not kind.holding[box])
    tabs = map(outline.by_node.get, tab_of(node) if isinstance(node, Element) else ())
    yield from ((TAB, tab, True) for tab in tabs if tab and not kind.holding[tab])
    steps: set[str] = set()
    for level, outer in enumerate(islice(start.upwards(), _LEVELS_UP)):
        if not outer.parent:
            return
        up = [""] if level == 0 else [f"ancestor::*[{level}]/"]
        if level and is_named(outer) and outer.step not in steps:
            up.append(f"ancestor::{outer.step}[1]/")
        steps.add(outer.step if level else "")
        if level and outer.parent.tag == "li" and (name := outer.parent.kids[0]).tag == RUN:
            yield f"ancestor::*[{level + 1}]/{RUN}[1]", name, kind.holding[outer.parent] > 1
        siblings = [box for box in outer.parent.children if box.tag != RUN]
        place = siblings.index(outer)
        nearest: dict[str, int] = {}
        for before in reversed(range(place)):
            box = siblings[before]
            is_apart = not kind.holding[box] and box not in kind.members
            if is_apart and box.text and box.leaves <= _MAX_LEAVES and not _offers_more(box):
                nearest.setdefault(_step_apart(box, outer), before)
        # The sections of one list may have headings of several ranks.
        headings = [at for at in nearest.values() if siblings[at].tag in HEADING_TAGS and outer.tag not in HEADING_TAGS]
        for step, before in (*islice(nearest.items(), _MAX_STEPS), *((_ANY_HEADING, at) for at in headings[:1])):
            is_shared = bool(kind.parts) or sum(kind.holding[box] for box in siblings[before : place + 2]) > 1
            yield from ((f"{way}preceding-sibling::{step}[1]", siblings[before], is_shared) for way in up)
        if kind.holding[outer.parent] == len(kind.starts) and len(kind.blocks) == 1 and level > 1:
            return


def _offers_more(box: Box) -> bool:
    """Whether it names what else could be listed."""
    return any(inner.tag in ("nav", "form") and inner.text == box.text for inner in boxes_in([box])[:_LEVELS_UP])


def _is_one_line(box: Box) -> bool:
    return box.leaves <= 3 and "\n" not in box.text


def _step_apart(box: Box, neighbour: Box) -> str:
    """A step that selects the box and not its neighbour, which holds records."""
    if box.tag != neighbour.tag:
        return box.step if is_named(box) else box.tag
    if box.tag == "tr" and len(box.children) == 1:
        return "tr[not(*[2])]"
    own = (step for step in box.steps[0] if step not in neighbour.steps[0] and "[@id=" not in step)
    return next(own, f"{box.tag}[{box.kids[0].tag}]" if box.kids and box.kids[0].tag != RUN else box.step)


def _inherited_cell(box: Box) -> Cell:
    """It has no box, since that is outside the record's outline."""
    outer = box.wrapper
    kids = outer.parent.kids if outer.parent else []
    before = kids[kids.index(outer) - 1] if outer in kids[1:] else None
    is_labelled = (
        before and len(before.text) <= _LONGEST_HEADING and (before.tag in ("dt", "th") or before.text[-1] in ":：")
    )
    names = " ".join(filter(None, (inner.names for inner in box.upwards() if inner.core is box)))
    label = Label(before.text, 1) if before and is_labelled else NO_LABEL
    is_tab = any(it.tag == "button" or it.attributes.get("href", "")[:1] == "#" for it in islice(box.upwards(), 2))
    tag = "caption" if is_tab else box.tag  # a tab names its panel as a caption does its table
    return Cell(box.text, CellSource.NODE, None, label, names, f"{tag} {(outer.parent or outer).names}")


def _ways_down(top: Box) -> Iterator[tuple[Box, str]]:
    """The box and those within it, each with the steps down to it."""
    ways = {top: ""}
    yield top, ""
    for box in boxes_in([top])[1:]:
        ways[box] = f"{ways[box.parent or top]}/{box.step}[{box.index}]"
        yield box, ways[box]
