"""Learns the rules for one record's fields, and so on down through the records nested in it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gleanery.learn.align.outline import Outline
from gleanery.learn.columns import Column
from gleanery.learn.features.sample import Sample
from gleanery.learn.normalise import plain
from gleanery.learn.rank.assign import assign
from gleanery.learn.rank.block_scorer import BlockScorer
from gleanery.learn.rank.candidate import Candidate
from gleanery.learn.rank.rank import Ranking, Scorer, rank
from gleanery.learn.rank.write_rule import has_rule, write_rule
from gleanery.learn.records.blocks import Blocks, blocks_of, find_blocks, outlines_of
from gleanery.learn.records.flatten import flat_name, flatten, flatten_rules, flatten_shown, nest_rules, records_in
from gleanery.learn.records.related_fields import lead_of, link_by_name, with_leftovers
from gleanery.recipe import Rule
from gleanery.schema import Field

ShownRecord = Mapping[str, list[Any]]

_MAX_RETRIES = 4
_MAX_BLOCKS = 48
_MIN_IN_BLOCK = 0.4
_MIN_BEFORE_A_LINK = 0.6  # the field may well be on the linked page instead
_MIN_WORTH = 7.5


@dataclass(frozen=True)
class Finding:
    """What was learned of one record: the rules, and the rankings behind them by flat name."""

    rules: dict[str, Rule]
    sample: Sample
    scorer: Scorer
    rankings: dict[str, Ranking]
    chosen: dict[str, list[Candidate]]
    nested: dict[str, Finding]


def learn_fields(
    outlines: Sequence[Outline],
    record: Field,
    language: str,
    scorer: Scorer,
    shown: Sequence[ShownRecord],
    previous: Mapping[str, Rule],
) -> Finding:
    """`shown` has the examples for each outline. The pinned rules of `previous` are kept."""
    flat = list(flatten(record.fields))
    stand_ins = [field.model_copy(update={"fields": {}, "type": "text"}) if field.fields else field for field in flat]
    shown = [flatten_shown(on_outline, record.fields) for on_outline in shown]
    kept = {name: rule for name, rule in flatten_rules(previous, record.fields).items() if _is_pinned(rule)}
    sample = Sample(outlines, stand_ins, language, record_name=record.name, shown=set(_texts_in(shown)))

    def shown_for(field: Field) -> dict[int, list[Any]]:
        return {at: on_outline[field.name] for at, on_outline in enumerate(shown) if field.name in on_outline}

    rankings = {field.name: rank(sample, field, scorer, shown_for(field)) for field in flat if not field.fields}
    for _ in range(_MAX_RETRIES):
        chosen = _choose(dict(rankings), record, in_block=outlines[0].is_record)
        lost = {
            c.column
            for name, layouts in chosen.items()
            for c in layouts
            if not has_rule(sample, rankings[name].field, c)
        }
        if not lost:
            break
        rankings = {
            name: replace(r, candidates=[c for c in r.candidates if c.column not in lost])
            for name, r in rankings.items()
        }
    rules = {name: kept.get(name) or write_rule(sample, rankings[name].field, chosen[name]) for name in rankings}
    nested: dict[str, Finding] = {}
    for field, stand_in in zip(flat, stand_ins, strict=True):
        if field.fields:
            rules[field.name], finding = _learn_list(sample, field, stand_in, shown_for(field), kept.get(field.name))
            nested |= {field.name: finding} if finding else {}
    return Finding(nest_rules(kept | rules, record.fields), sample, scorer, rankings, chosen, nested)


def _choose(rankings: dict[str, Ranking], record: Field, *, in_block: bool) -> dict[str, list[Candidate]]:
    for prefix, fields in records_in(record.fields):
        if not (prefix or in_block):
            continue
        lead = lead_of(fields)
        link = next((field for field in fields if field.type == "url" and not field.many), None)
        for field in fields:
            if (ranking := rankings.get(name := flat_name(prefix, field.name))) is None or field is lead:
                continue
            if field is link and lead:
                rankings[name] = link_by_name(ranking, rankings[flat_name(prefix, lead.name)])
            elif link and link.follow and not field.on_link:
                likely = [c for c in ranking.candidates if c.confidence >= _MIN_BEFORE_A_LINK]
                rankings[name] = replace(ranking, candidates=likely)
    if not in_block:
        return assign(list(rankings.values()))
    own = [ranking for name, ranking in rankings.items() if name in record.fields]
    chosen = assign(list(rankings.values()), _MIN_IN_BLOCK)
    return with_leftovers(own, chosen, followed=any(field.follow for field in record.fields.values()))


def _learn_list(
    sample: Sample, record: Field, stand_in: Field, shown: Mapping[int, list[ShownRecord]], kept: Rule | None
) -> tuple[Rule, Finding | None]:
    """Tries each kind of repeated block, and takes the one in which the record's fields are found best."""
    if kept and kept.xpath:
        blocks = blocks_of(sample, kept)
        if not blocks.nodes:
            return kept, None
        _, _, finding = _try(blocks, sample, record, shown, kept.fields)
        return kept.model_copy(update={"fields": finding.rules}), finding
    kinds = find_blocks(sample, stand_in, record, _holding(sample, shown) if shown else None)
    tried = sorted((_try(blocks, sample, record, shown, {}) for blocks in kinds), key=lambda trial: -trial[0])
    layouts: list[Rule] = []
    covered: set[int] = set()
    # Of the schema's own records the user has said that the pages list them. A nested list may be absent.
    least = _MIN_WORTH if sample.record_name else 0
    for worth, blocks, finding in tried:
        if worth >= max(least, tried[0][0] - 1.5) and covered.isdisjoint(blocks.nodes):
            covered |= blocks.nodes.keys()
            layouts.append(_list_rule(blocks, finding, record, worth))
    if not layouts:
        return Rule(), None
    return layouts[0].model_copy(update={"alternatives": tuple(layouts[1:])}), tried[0][2]


def _try(
    blocks: Blocks, sample: Sample, record: Field, shown: Mapping[int, list[ShownRecord]], previous: Mapping[str, Rule]
) -> tuple[float, Blocks, Finding]:
    placed = outlines_of(blocks, sample, _MAX_BLOCKS, lambda at, text: bool(_example_in(text, shown.get(at, ()))))
    examples = [_example_in(outline.boxes[0].text, shown.get(at, ())) for at, outline in placed]
    finding = learn_fields(
        [outline for _, outline in placed], record, sample.language, BlockScorer(), examples, previous
    )
    found = [
        layouts[0].confidence * len(set().union(*(candidate.found for candidate in layouts))) / len(placed)
        for layouts in finding.chosen.values()
        if layouts
    ] + [finding.rules[name].confidence or 0 for name in finding.nested if name in finding.rules]
    sought = len(finding.rankings) + sum(bool(field.fields and field.many) for field in record.fields.values())
    return blocks.promise + 5 * sum(found) / math.sqrt(sought) - 6 * (not found), blocks, finding


def _list_rule(blocks: Blocks, finding: Finding, record: Field, worth: float) -> Rule:
    """A block without the field that names a record is a header, a divider or an advertisement."""
    xpath, lead = blocks.rule.xpath, lead_of(list(record.fields.values()))
    if lead and blocks.rule.span == 1 and len(layouts := finding.chosen[lead.name]) == 1:
        named = finding.rules[lead.name]
        is_copied = any(node.parent is None for nodes in blocks.nodes.values() for node in nodes)
        if len(layouts[0].found) < len(finding.sample.outlines) and not named.label and not is_copied:
            xpath = f"{xpath}[{named.xpath}]"
    confidence = round(1 / (1 + math.exp((_MIN_WORTH - worth) / 2)), 2)
    return blocks.rule.model_copy(update={"xpath": xpath, "fields": finding.rules, "confidence": confidence})


def _is_pinned(rule: Rule) -> bool:
    """A pinned rule within a block also holds the block's own rule in place, since it is relative to it."""
    return rule.pinned or any(map(_is_pinned, (*rule.fields.values(), *rule.alternatives)))


def _texts_in(shown: Sequence[ShownRecord]) -> Iterator[str]:
    for record in shown:
        for given in record.values():
            for value in given:
                yield from _texts_in([value]) if isinstance(value, Mapping) else [str(value)]


def _example_in(text: str, examples: Sequence[ShownRecord]) -> ShownRecord:
    """The example record that this block shows: all of its texts, but for addresses, which are not shown."""
    block = plain(text)
    for example in examples:
        texts = [plain(given) for given in _texts_in([example]) if not given.startswith(("http", "/"))]
        if texts and all(given in block for given in texts):
            return example
    return {}


def _holding(sample: Sample, shown: Mapping[int, list[ShownRecord]]) -> np.ndarray:
    """For each column, the share of the example records that are in cells of their own."""
    total = sum(map(len, shown.values())) or 1

    def held(column: Column) -> int:
        found = (_example_in(cell.text, given) for at, given in shown.items() for cell in column.cells.get(at, ()))
        return len({id(example) for example in found if example})

    return np.array([held(column) / total if column.is_list else 0 for column in sample.columns])
