"""Learns the rules for one record's fields, and so on down through the records nested in it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gleanery.learn.align.outline import Outline
from gleanery.learn.features.sample import Sample
from gleanery.learn.features.usual_places import is_own_link
from gleanery.learn.rank.assign import assign
from gleanery.learn.rank.candidate import Candidate
from gleanery.learn.rank.confidence import against_rivals
from gleanery.learn.rank.ranges import with_range_ends
from gleanery.learn.rank.rank import Ranking, Scorer, rank
from gleanery.learn.rank.write_rule import has_rule, write_rule
from gleanery.learn.records.blocks import kind_of
from gleanery.learn.records.choose import ListModels, ShownRecord, choose_kinds, load_list_models, texts_in, trial_of
from gleanery.learn.records.flatten import (
    flat_name,
    flatten,
    flatten_rules,
    flatten_shown,
    nest_rules,
    records_in,
    stand_ins_for,
)
from gleanery.learn.records.odd_blocks import without_odd_blocks
from gleanery.learn.records.related_fields import lead_of, link_by_name
from gleanery.learn.records.trial import Trial
from gleanery.recipe import Rule
from gleanery.recipe.rule import WHOLE_URL
from gleanery.schema import Field

ShownFields = Mapping[str, Mapping[int, Any]]
"""For each field by its flat name, the examples for each outline that has some."""

_MAX_RETRIES = 4
_MIN_FOR_LONE_BLOCKS = 0.7  # a table of one row passes for a list of one
_MIN_FOR_OWN_LINK = 0.2
_MIN_BEFORE_A_LINK = 0.6  # the field may well be on the linked page instead
_MIN_FOR_NESTED_LIST = 0.3
_MIN_FOR_ONLY_ITEM = 0.5
_OWN_ADDRESS = Rule(url=WHOLE_URL, confidence=0.8)  # for a `url` that a record's page does not show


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
    model: Path | None = None,
) -> Finding:
    """`shown` has the examples for each outline. The pinned rules of `previous` are kept."""
    shown = [flatten_shown(on_outline, record.fields) for on_outline in shown]
    record = record.model_copy(update={"fields": {n: _with_examples(f, shown) for n, f in record.fields.items()}})
    # A nameless record is a page that only holds a list, so its own columns are of no use.
    fields = stand_ins_for(record.fields) if record.name else []
    sample = Sample(outlines, fields, language, record_name=record.name, shown=set(texts_in(shown)))
    by_field = {
        field.name: {at: on_outline[field.name] for at, on_outline in enumerate(shown) if field.name in on_outline}
        for field in flatten(record.fields)
    }
    plain = (field for field in flatten(record.fields) if not field.fields)
    rankings = {field.name: rank(sample, field, scorer, by_field[field.name]) for field in plain}
    return _finding(sample, record, scorer, rankings, by_field, previous, model)


def _with_examples(field: Field, shown: Sequence[ShownRecord]) -> Field:
    """Several places may have an example on its own page. The right one has values like it on the other pages."""
    given = [value for on_outline in shown for value in on_outline.get(field.name, ()) if isinstance(value, str)]
    is_text = field.type == "text" and not field.fields
    return field.model_copy(update={"examples": (*field.examples, *given)}) if is_text else field


def _finding(
    sample: Sample,
    record: Field,
    scorer: Scorer,
    rankings: dict[str, Ranking],
    shown: ShownFields,
    previous: Mapping[str, Rule],
    model: Path | None,
) -> Finding:
    """Give each ranked field its columns and its rule, and learn the record's lists."""
    kept = {name: rule for name, rule in flatten_rules(previous, record.fields).items() if _is_pinned(rule)}
    for _ in range(_MAX_RETRIES):
        chosen = _choose(dict(rankings), record, in_block=sample.outlines[0].is_record)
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
    chosen = with_range_ends(chosen, {name: ranking.field for name, ranking in rankings.items()}, sample)
    rules = {name: kept.get(name) or write_rule(sample, rankings[name].field, chosen[name]) for name in rankings}
    lacking = (name for name, rule in rules.items() if rule.is_blank and name not in kept and not shown.get(name))
    rules |= {name: _OWN_ADDRESS for name in lacking if _is_own_address(record.fields.get(name), sample)}
    nested: dict[str, Finding] = {}
    for field in flatten(record.fields):
        if field.fields:
            given = shown.get(field.name, {})
            rule, finding = _learn_list(sample, field, given, kept.get(field.name), model)
            if rule.is_blank and record.name and not sample.outlines[0].is_record:
                rule, finding = _learn_only_item(sample, field, scorer, given, model)
            rules[field.name] = rule
            nested |= {field.name: finding} if finding else {}
    return Finding(nest_rules(kept | rules, record.fields), sample, scorer, rankings, chosen, nested)


def _is_own_address(field: Field | None, sample: Sample) -> bool:
    is_page = bool(sample.outlines[0].page.url) and not sample.outlines[0].is_record
    return bool(is_page and field and is_own_link(field, sample.record_name) and not (field.follow or field.download))


def _choose(rankings: dict[str, Ranking], record: Field, *, in_block: bool) -> dict[str, list[Candidate]]:
    for prefix, fields in records_in(record.fields):
        if not (prefix or in_block):
            continue
        lead = lead_of(fields)
        link = next((field for field in fields if field.type == "url" and not field.many), None)
        for field in fields:
            if (ranking := rankings.get(name := flat_name(prefix, field.name))) is None or field is lead:
                continue
            if field is link:
                rankings[name] = (
                    link_by_name(ranking, rankings[flat_name(prefix, lead.name)]) if prefix and lead else ranking
                )
            elif link and link.follow and not field.on_link:
                likely = [c for c in ranking.candidates if c.confidence >= _MIN_BEFORE_A_LINK]
                rankings[name] = replace(ranking, candidates=likely)
    if not in_block:
        return against_rivals(assign(list(rankings.values())), rankings)
    # The record's own link may be what another field holds too, so it chooses by itself.
    links = [name for name, ranking in rankings.items() if is_own_link(ranking.field, record.name)]
    chosen = assign([ranking for name, ranking in rankings.items() if name not in links])
    return chosen | {name: assign([rankings[name]], _MIN_FOR_OWN_LINK)[name] for name in links}


def _learn_list(
    sample: Sample, record: Field, shown: Mapping[int, list[ShownRecord]], kept: Rule | None, model: Path | None
) -> tuple[Rule, Finding | None]:
    """Take the kind of repeated block that is likeliest to hold the records, and learn their fields in it."""
    models = load_list_models(model)
    if kept and not kept.xpath:
        return kept, None
    if kept:
        kind = kind_of(kept, sample.outlines)
        if not kind.blocks:
            return kept, None
        finding = _finding_in(trial_of(kind, sample, record, shown), record, kept.fields, models, model)
        return kept.model_copy(update={"fields": finding.rules}), finding
    layouts: list[tuple[Rule, Finding]] = []
    for trial, confidence, is_further in choose_kinds(sample, record, shown, models):
        # Of the schema's own records, the caller judges whether the pages list them. A nested list may be absent.
        repeats = any(len(blocks) > 1 for blocks in trial.kind.blocks.values())
        if sample.record_name and confidence < (_MIN_FOR_NESTED_LIST if repeats else _MIN_FOR_LONE_BLOCKS):
            break
        finding = _finding_in(trial, record, {}, models, model)
        if not all(rule.is_blank for rule in finding.rules.values()):
            learned = {"fields": finding.rules, "confidence": round(confidence, 2), "also": is_further}
            layouts.append((without_odd_blocks(trial, finding.chosen).model_copy(update=learned), finding))
    if not layouts:
        return Rule(), None
    (first, finding), *others = layouts
    return first.model_copy(update={"alternatives": tuple(rule for rule, _ in others)}), finding


def _finding_in(
    trial: Trial, record: Field, previous: Mapping[str, Rule], models: ListModels, model: Path | None
) -> Finding:
    return _finding(trial.sample, record, models.columns, trial.rankings(models.columns), trial.shown, previous, model)


def _learn_only_item(
    sample: Sample, record: Field, scorer: Scorer, shown: Mapping[int, list[ShownRecord]], model: Path | None
) -> tuple[Rule, Finding | None]:
    """Where nothing repeats, each page may show one item, whose fields are then sought among the page's own."""
    if shown and not any(shown.values()):
        return Rule(), None
    # A page's price is its one offer, whatever the list is called. Other fields are sought under the list's name.
    prices = {name: field for name, field in record.fields.items() if field.type == "money" and name != record.name}
    others = {name: field for name, field in record.fields.items() if name not in prices}
    item = {record.name: record.model_copy(update={"many": False, "fields": others})} if others else {}
    examples = [
        {name: given for name, given in first.items() if name in prices}
        | {name: [{key: given for key, given in first.items() if key in others}] for name in item}
        for first in (next(iter(shown.get(at, ())), {}) for at in range(len(sample.outlines)))
    ]
    holder = Field(name=sample.record_name, fields=prices | item)
    finding = learn_fields(sample.outlines, holder, sample.language, scorer, examples, {}, model)
    place = [field.name for field in sample.fields].index(record.name)
    # A page's author and date must not pass for its one review.
    signs = [
        c.confidence
        for name, layouts in finding.chosen.items()
        for c in layouts[:1]
        if c.is_shown or name in prices or sample.vocabulary.of_label(c.column.first.label.text)[0, place] >= 0.8
    ]
    if max(signs, default=0) < _MIN_FOR_ONLY_ITEM:
        return Rule(), None
    rules = finding.rules.get(record.name, Rule()).fields | {name: finding.rules[name] for name in prices}
    fields = {name: rules.get(name, Rule()) for name in record.fields}
    return Rule(fields=fields, confidence=round(max(signs), 2)), finding


def _is_pinned(rule: Rule) -> bool:
    """A pinned rule within a block also holds the block's own rule in place, since it is relative to it."""
    return rule.pinned or any(map(_is_pinned, (*rule.fields.values(), *rule.alternatives)))
