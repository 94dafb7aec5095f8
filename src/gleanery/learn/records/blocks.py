"""Finds the kinds of repeated block that may each hold one record."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

from gleanery.learn.align.outline import RUN, Box, Outline
from gleanery.learn.columns.nodes import is_named
from gleanery.learn.records.grids import doubled_tables, rules_for_grids
from gleanery.learn.records.header_rows import predicates_against_headers
from gleanery.learn.records.holders import rules_for_lines, turned_tables
from gleanery.learn.records.runs import Block, outranks, rules_for_runs, runs_from
from gleanery.learn.records.table_rows import rules_for_tables
from gleanery.page.tables import table_of
from gleanery.page.tabs import tab_of
from gleanery.page.tree import Element
from gleanery.recipe import Rule
from gleanery.recipe.parts import Part, parts_of
from gleanery.recipe.selecting import part_node, record_node, record_starts

_MAX_GROUPS = 30
_MAX_WANTED = 6
_MAX_BOXES = 200
_SHORT_PATH = 3
_PAIRS_COMPARED = 3
_ALIKE = 0.85
_TELLING_TAGS = frozenset({"article", "dt", "h2", "h3", "h4", "figure", "details"})
_SIDE_TAGS = frozenset({"aside", "nav"})
_NO_BLOCKS = frozenset({RUN, "head", "title", "body", "thead", "tfoot", "th"})


@dataclass(frozen=True, eq=False)
class BlockKind:
    """A rule, and the blocks with text that it selects in each outline that has some."""

    rule: Rule
    blocks: dict[int, list[Block]]
    parts: dict[Block, Part]
    """If the rule divides its nodes, what each block was made of."""

    def node_of(self, block: Block) -> Element:
        """Return the node that the rule gives for the block."""
        if self.parts:
            return part_node(self.parts[block])
        assert isinstance(block[0].node, Element)
        return record_node(block[0].node, self.rule.span, self._start_nodes)

    @cached_property
    def _start_nodes(self) -> set[Element]:
        return {box.node for box in self.starts if isinstance(box.node, Element)}

    @cached_property
    def all(self) -> list[tuple[int, Block]]:
        return [(at, block) for at, blocks in self.blocks.items() for block in blocks]

    @cached_property
    def starts(self) -> frozenset[Box]:
        return frozenset(block[0] for _, block in self.all)

    @cached_property
    def members(self) -> frozenset[Box]:
        return frozenset(box for _, block in self.all for box in block if not outranks(box, block[0]))

    @cached_property
    def holding(self) -> Counter[Box]:
        """How many of the blocks each box holds."""
        return Counter(outer for start in self.starts for outer in start.upwards())

    def spread(self, count: int) -> list[tuple[int, Block]]:
        """Up to so many blocks, at even steps from the first to the last."""
        last = len(self.all) - 1
        return self.all if last < count else [self.all[step * last // (count - 1)] for step in range(count)]


def kind_of(rule: Rule, outlines: Sequence[Outline]) -> BlockKind:
    blocks, parts = {}, dict[Block, Part]()
    for at, outline in enumerate(outlines):
        selected = record_starts(rule, outline.node)
        starts = dict.fromkeys(filter(None, map(outline.by_node.get, selected)))
        runs = runs_from(starts, rule.span) if rule.span > 1 else ((start,) for start in starts)
        if rule.each:
            divided = (part for it in selected for part in parts_of(it, rule.each) if part.place in outline.by_node)
            on_page = {tuple(filter(None, map(outline.by_node.get, part.nodes))): part for part in divided}
            runs, parts = iter(on_page), parts | on_page
        if found := [block for block in runs if any(box.text for box in block)]:
            blocks[at] = found
    return BlockKind(rule, blocks, parts)


def text_in(block: Block) -> str:
    return "\n".join(box.text for box in block if box.text)


def boxes_in(block: Iterable[Box]) -> list[Box]:
    """The block's first boxes, at any depth, in reading order."""
    boxes: list[Box] = []
    pending = list(block)[::-1]
    while pending and len(boxes) < _MAX_BOXES:
        boxes.append(box := pending.pop())
        pending += box.children[::-1]
    return boxes


def find_kinds(
    outlines: Sequence[Outline],
    fields: int,
    is_wanted: Callable[[Box], bool],
    labelled: Sequence[Rule] = (),
    names_field: Callable[[str], bool] = lambda heading: False,
) -> list[BlockKind]:
    """The kinds of block that suit so many fields, or that are wanted by name. The outlines must be aligned.

    Where several rules select the same blocks, one of the `labelled` comes first, and then one by a table's headings.
    """
    kinds: dict[tuple[frozenset[Box], int], BlockKind] = {}
    groups = (Rule(xpath=xpath) for xpath in _distinct_groups(outlines, fields, is_wanted))
    for rule in (*(rule for rule in labelled if not rule.each), *rules_for_tables(outlines, names_field), *groups):
        single = kind_of(rule, outlines)
        if predicates := predicates_against_headers([block[0] for _, block in single.all], names_field):
            single = kind_of(rule := rule.model_copy(update={"xpath": f"{rule.xpath}{predicates}"}), outlines)
        if single.blocks and (single.starts, 1) not in kinds and _may_be_records(single):
            runs = rules_for_runs(rule, [block[0] for _, block in single.all])
            for kind in (single, *(kind_of(run, outlines) for run in runs)):
                kinds.setdefault((kind.starts, kind.rule.span), kind)
    turned, doubled = set(turned_tables(outlines, names_field)), doubled_tables(outlines)
    read_otherwise = turned.union(doubled)
    whole = (kind for kind in kinds.values() if kind.blocks and read_otherwise.isdisjoint(kind.holding))
    holders = [rule for rule in labelled if rule.each]
    holders += [Rule(xpath=shape, each="column") for shape in sorted({table.shape for table in turned})]
    holders += [] if outlines[0].is_record else rules_for_lines(outlines)
    holders += [*rules_for_grids(outlines, names_field), *{rule.xpath: rule for rule in doubled.values()}.values()]
    divided = (kind_of(rule, outlines) for rule in holders)
    return [*whole, *(kind for kind in divided if kind.blocks)]


def _may_be_records(kind: BlockKind) -> bool:
    """No value may be in two records, no record in two blocks, and a table's header is none."""
    if 5 * sum(kind.holding[start] > 1 for start in kind.starts) >= len(kind.starts) or _has_two_views(kind):
        return False
    beside = sum(any(box.tag in _SIDE_TAGS for box in (start.parent or start).upwards()) for start in kind.starts)
    if 0 < 2 * beside < len(kind.starts) and not kind.rule.label:  # "Top sellers" may have the list's own markup
        return False
    rows = (blocks[0][0].node for blocks in kind.blocks.values())
    return not any(isinstance(row, Element) and (table := table_of(row)) and row in table.header_rows for row in rows)


def _has_two_views(kind: BlockKind) -> bool:
    """Whether its records stand again in other markup: in a grid and in a list, or in a card and its pop-up."""
    blocks, by_link = next(iter(kind.blocks.values())), defaultdict(list)
    for block in blocks:
        if (link := block[0].node.select_one("a[href]:not([href^='#'], [href^='javascript:'])")) is not None:
            by_link[link.attr("href")].append(block)

    def are_views(*pair: Block) -> bool:
        first, second = ({box.step for box in boxes_in(block)} for block in pair)
        texts, others = ({box.text for box in boxes_in(block) if not box.kids} - {""} for block in pair)
        return len(first & second) < _ALIKE * len(first | second) and not texts.isdisjoint(others)

    pairs = [alike[:2] for alike in by_link.values() if len(alike) in (2, 3)]
    return 4 * len(pairs) > len(blocks) > 3 and all(are_views(*pair) for pair in pairs[:_PAIRS_COMPARED])


def _distinct_groups(outlines: Sequence[Outline], fields: int, is_wanted: Callable[[Box], bool]) -> Iterator[str]:
    """The XPath of each group of like elements, the roomiest first. A part of each block of another is left out."""
    groups: dict[tuple[int, str], list[Box]] = defaultdict(list)
    for outline in outlines:
        for key, box in _memberships(outline):
            groups[key].append(box)
    best: dict[tuple[Box, ...], str] = {}
    for (_, xpath), boxes in sorted(groups.items(), key=lambda group: group[0][0]):
        if len(boxes) > 1:
            best.setdefault(tuple(boxes), xpath)

    def room(boxes: tuple[Box, ...]) -> tuple[float, int, int]:
        gaps = [later.order - box.order for box, later in pairwise(boxes[:12]) if box.parent is later.parent]
        size = max(median(box.leaves for box in boxes[:12]), 0.7 * median(gaps) if gaps else 0)
        worth = math.log2(len(boxes)) * min(size, 2 * fields) ** 1.5
        return worth, sum(box.leaves for box in boxes), -boxes[0].depth

    seen: set[frozenset[Box]] = set()
    for members in sorted(best, key=room, reverse=True):
        if len(seen) >= _MAX_GROUPS + _MAX_WANTED or (len(seen) >= _MAX_GROUPS and not is_wanted(members[0])):
            continue
        holding = Counter(outer for box in members for outer in box.upwards())
        # Each member's widest surroundings that hold no other member.
        own = frozenset(box for box, count in holding.items() if count == 1 and box.parent and holding[box.parent] > 1)
        if own and own not in seen:
            seen.add(own)
            yield best[members]


def _is_a_panel(box: Box, parent: Box) -> bool:
    """The panels of tabs each have an id, and hold the parts of one list."""
    if not (box.kids and isinstance(inner := box.kids[0].node, Element)):
        return False
    return sum(kid.tag == box.tag and "id" in kid.attributes for kid in parent.kids) > 1 and bool(tab_of(inner))


def _memberships(outline: Outline) -> Iterator[tuple[tuple[int, str], Box]]:
    """The groups that each box is in. With each XPath comes a number: the lower, the better it carries over."""
    anywhere = ".//" if outline.is_record else "//"
    by_tags = {outline.boxes[0]: outline.boxes[0].path}
    for parent in outline.boxes:
        is_near = parent.shape.count("/") <= _SHORT_PATH
        by_tags.setdefault(parent, parent.shape)
        for box in parent.kids:
            if box.tag == RUN:
                continue
            by_tags[box] = (
                box.path if box.is_anchor and not _is_a_panel(box, parent) else f"{by_tags[parent]}/{box.tag}"
            )
            if box.tag in _NO_BLOCKS or (box.tag == "tbody" and len(box.kids) == 1):
                continue
            xpaths = {f"{parent.path}/{box.tag}": 8, f"{by_tags[parent]}/{box.tag}": 6}
            xpaths[f"{parent.shape}/{box.tag}"] = 3 if is_near else 5
            if is_named(parent):
                xpaths.setdefault(f"{anywhere}{parent.step}/{box.tag}", 4)
            if box.tag == "li" and parent.parent:
                xpaths[f"{parent.parent.shape}/*[self::ol or self::ul]/li"] = 9
            if box.tag in _TELLING_TAGS:
                xpaths[anywhere + box.tag] = 7
            steady, generated = box.steps
            for step in (*steady[:4], *generated[:2], *([] if is_named(box) else [box.step])):
                if "[@id=" not in step:
                    doubt = 0 if step in steady else 9
                    xpaths[f"{parent.path}/{step}"] = 7 + doubt
                    xpaths[f"{parent.shape}/{step}"] = (0 if is_near else 2) + doubt
                    if "'" in step:
                        xpaths[anywhere + step] = 1 + doubt
                        # A card may be a link if its record has a page, and a plain block if not.
                        xpaths[f"{parent.shape}/*{step.removeprefix(box.tag)}"] = 19 + doubt
            yield from (((order, xpath), box) for xpath, order in xpaths.items())
