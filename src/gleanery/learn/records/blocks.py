"""Finds the repeated blocks that may each hold one record."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gleanery.learn.align.outline import RUN, Box, Outline
from gleanery.learn.columns import CellSource, Column
from gleanery.learn.features.of_field import FieldFeatures
from gleanery.learn.features.sample import Sample
from gleanery.learn.rank.write_rule import without_last_index
from gleanery.page.tables import cells_of, grid_of
from gleanery.page.text import text_of
from gleanery.page.tree import Element
from gleanery.recipe import Rule
from gleanery.recipe.selecting import record_nodes
from gleanery.schema import Field

_MAX_KINDS = 14
_LONGEST_PERIOD = 4


class Blocks(NamedTuple):
    """One kind of block: its rule, its nodes in each outline that has some, and how well its place suits the field."""

    rule: Rule
    nodes: dict[int, list[Element]]
    promise: float


def blocks_of(sample: Sample, rule: Rule, promise: float = 0) -> Blocks:
    nodes = {at: found for at, outline in enumerate(sample.outlines) if (found := record_nodes(rule, outline.node))}
    return Blocks(rule, nodes, promise)


def find_blocks(sample: Sample, stand_in: Field, record: Field, showing: np.ndarray | None) -> Iterator[Blocks]:
    """`stand_in` is the record as a plain list among the sample's fields. `showing` marks columns with examples."""
    e = FieldFeatures(sample, stand_in)
    naming = np.maximum.reduce(
        [e["label"], e["own_name"], e["outer_name"], e["outer_label"], 0.8 * e["near_label"], 0.7 * e["link_word"]]
    )
    rival = np.maximum(e["outer_name_rival"], e["outer_label_rival"])
    is_nested = sample.outlines[0].is_record
    # A list that is held by its own label rightly leaves out the lists under other labels.
    is_headed = e["list_label"] >= 0.8
    promise = (
        3 * naming
        + 1.5 * is_headed
        - 1.5 * rival
        + 0.5 * np.minimum(e["items"], 4)
        - 2 * e["twins_left"] * ~is_headed
        + 3 * e["coverage"]
        + e["distinct_items"]
        - (0 if is_nested else 1) * np.minimum(e["constant"], 2.5)
        - 4 * np.maximum(e["in_furniture_tag"], 0.4 * e["in_furniture"])
        - 2 * e["in_aside"] * (1 - naming)
        + (0 if showing is None else 6 * showing)
    )
    wanted = math.log2(1 + sum(field.type not in ("url", "image") for field in record.fields.values()))
    roomy = 2 * np.minimum(e["leaves"] / max(wanted, 1), 1)
    is_list = np.array([column.is_list for column in sample.columns], dtype=bool) & (e["source"] == CellSource.NODE)
    is_list |= (e["source"] == CellSource.NODE) & (naming >= 0.8) & (e["in_list_item"] + e["in_link"] > 0)
    seen: set[tuple[object, ...]] = set()
    order = np.argsort(-np.where(is_list, promise + roomy, -np.inf), kind="stable")
    for index in order[: min(_MAX_KINDS, is_list.sum())]:
        rule = _without_odd_rows(_outermost(sample, sample.columns[index]), sample)
        variants = [(variant, 0) for variant in _ways_to_group(rule, sample, record)]
        if 0 < e["items"][index] < 2.5 and e["leaves"][index] > 1:
            # A few labelled lines may be the fields of the page's only record.
            variants.append((rule.model_copy(update={"xpath": f"{rule.xpath}/.."}), 2))
        for variant, doubt in variants:
            if (key := (variant.xpath, variant.span)) not in seen:
                seen.add(key)
                blocks = blocks_of(sample, variant, float(promise[index]) - doubt)
                if blocks.nodes and not any(map(_overlap, blocks.nodes.values())):
                    yield blocks


def _overlap(nodes: list[Element]) -> bool:
    """Most of these blocks lie within others of them, so each value would be in two records."""
    blocks = set(nodes)
    return 2 * sum(not blocks.isdisjoint(node.ancestors) for node in nodes) >= len(nodes)


def outlines_of(
    blocks: Blocks, sample: Sample, most: int, is_needed: Callable[[int, str], bool]
) -> list[tuple[int, Outline]]:
    """Some blocks from the start, the middle and the end of each page's list, and those whose text `is_needed`."""
    each = max(4, most // len(blocks.nodes))
    outlines = []
    for at, nodes in blocks.nodes.items():
        headers = _headers_above(nodes)
        chosen = nodes if len(nodes) <= each else [nodes[step * (len(nodes) - 1) // (each - 1)] for step in range(each)]
        chosen = list(dict.fromkeys([*chosen, *(node for node in nodes[:most] if is_needed(at, node.text))]))
        outlines += [(at, Outline(sample.outlines[at].page, node, headers)) for node in chosen]
    return outlines


def _outermost(sample: Sample, column: Column) -> Rule:
    """The wrappers around one text are one column. The outer one also has the block's links and pictures."""
    at = next(iter(column.cells))
    outline = sample.outlines[at]

    def depth(rule: Rule) -> int:
        boxes = [outline.by_node.get(node) for node in record_nodes(rule, outline.node)]
        # A way that also selects elements with no text is no way to these blocks.
        extra = len(boxes) != len(column.cells[at])
        return 1000 * extra + min((box.depth for box in boxes if box), default=999)

    rules = [locator.as_rule() for locator in column.locators[:12]]
    if not column.is_list:
        rules = [rule.model_copy(update={"xpath": without_last_index(rule.xpath or "")}) for rule in rules]
    return min(rules, key=depth)


def _without_odd_rows(rule: Rule, sample: Sample) -> Rule:
    rows = [node for nodes in blocks_of(sample, rule).nodes.values() for node in nodes]
    return rule.model_copy(update={"xpath": f"{rule.xpath}{predicates_for_rows(rows)}"})


def predicates_for_rows(rows: Sequence[Element]) -> str:
    """They leave out a table's headers and dividers, which are no records. Other elements need none."""
    if any(row.tag != "tr" for row in rows):
        return ""
    headers = sum(not row.select_one("td") for row in rows)
    dividers = sum(bool(row.select_one(":scope > [colspan]")) for row in rows)
    return "[td]" * (0 < headers < len(rows)) + "[not(*[@colspan])]" * (0 < 3 * dividers < len(rows))


def _ways_to_group(rule: Rule, sample: Sample, record: Field) -> list[Rule]:
    """In a `dl` the markup says it: a term opens its record, and its definition belongs to it."""
    tags = {node.tag for nodes in blocks_of(sample, rule).nodes.values() for node in nodes}
    runs = [] if tags == {"dd"} else list(_without_wrappers(rule, sample))
    has_definition = sum(field.type not in ("url", "image") for field in record.fields.values()) > 1
    return runs if runs and tags == {"dt"} and has_definition else [rule, *runs]


def _without_wrappers(rule: Rule, sample: Sample) -> Iterator[Rule]:
    """Records that are runs of siblings: a heading and its paragraphs, or every two rows of a table."""
    gaps: list[int] = []
    lists: list[list[Box]] = []
    for at, nodes in blocks_of(sample, rule).nodes.items():
        boxes = [box for node in nodes if (box := sample.outlines[at].by_node.get(node))]
        if len(boxes) > 1 and (parent := boxes[0].parent):
            lists.append([box for box in boxes if box.parent is parent])
            places = {box: place for place, box in enumerate(box for box in parent.children if box.tag != RUN)}
            gaps += [places[later] - places[earlier] for earlier, later in pairwise(lists[-1])]
    if gaps and 2 * sum(gap > 1 for gap in gaps) >= len(gaps):
        yield rule.model_copy(update={"span": max(gaps)})
        return
    for period in range(2, _LONGEST_PERIOD + 1) if lists else ():
        if all(_repeats(boxes, period) for boxes in lists) and max(map(len, lists)) >= 2 * period:
            yield rule.model_copy(update={"xpath": f"{rule.xpath}[position() mod {period} = 1]", "span": period})
            return


def _repeats(boxes: list[Box], period: int) -> bool:
    """Only counting tells the first of each run from the rest."""
    kinds = [_kind(box) for box in boxes]
    return (
        boxes[0].step == boxes[1 % len(boxes)].step
        and len(set(kinds[:period])) > 1
        and kinds[period:] == kinds[:-period]
    )


def _kind(box: Box) -> tuple[object, ...]:
    return box.step, box.core.step, len(box.kids), 3 * sum(map(str.isdigit, box.text)) >= len(box.text)


def _headers_above(nodes: list[Element]) -> list[str]:
    table = next((table for node in nodes if node.tag == "tr" and (table := node.closest("table"))), None)
    for row in table.select("tr")[:3] if table else ():
        cells = cells_of(row)
        if len(cells) > 1 and (all(cell.tag == "th" for cell in cells) or row.closest("thead")):
            return [text_of(cell) for cell in grid_of([row])[0]]
    return []
