"""Turns a site into training cases: for each field, the columns on offer and what is known of them."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gleanery.heap import without_garbage_collection
from gleanery.learn.align.choose_pages import MAX_ALIGNED, choose_pages
from gleanery.learn.align.layouts import by_layout
from gleanery.learn.align.outline import Outline
from gleanery.learn.columns import CellSource, Column
from gleanery.learn.examples.example import Example, check_names, shown_on
from gleanery.learn.features.layers import narrow
from gleanery.learn.features.matrix import FEATURES, Measured, measure
from gleanery.learn.features.of_field import FieldFeatures
from gleanery.learn.features.sample import Sample, language_of
from gleanery.learn.meaning.vectors import nearness
from gleanery.learn.rank.example_match import Shown, grade
from gleanery.page import Page
from gleanery.schema import Field, Schema

AS_IS, LACKING, UNSUITED = "as is", "lacking", "other kind"

_MAX_PAGES = 6
_SMALL_PAGE = 12_000  # bytes: of such pages, training can afford as many as learning takes
_LONGEST_KEPT = 300
_WEIGHT_IF_PRESUMED = 0.3
_ALIKE = 0.5


@dataclass(frozen=True)
class TrainingSite:
    """Sites of one `family` share their templates, so they are never split between training and testing."""

    name: str
    schema: Schema
    pages: Sequence[Page]
    examples: Sequence[Example] = ()
    family: str = ""
    weight: float = 1
    absent: Sequence[Field] = ()
    """Fields that its pages are not expected to have."""
    unsuited: Schema | None = None
    """A kind of record that its pages do not hold."""


@dataclass(frozen=True)
class Case:
    """Each array and list has an entry for each column on offer. NaN is for not known."""

    site: str
    family: str
    kind: str
    view: str
    weight: float
    field: Field
    rows: np.ndarray
    labels: list[str]
    texts: list[tuple[str, ...]]
    values: list[tuple[Any, ...]]
    shown: np.ndarray
    """How well it agrees with the examples."""
    declared: np.ndarray
    """How well it agrees with the JSON-LD."""
    is_stated: bool = False
    """The examples have a value for the field."""


def cases_of(site: TrainingSite) -> list[Case]:
    """The site is also shown with its JSON-LD, its schema's hints or most of its pages withheld.

    So the ranker learns, from sites that make it easy, to do without those helps.
    """
    for example in site.examples:
        check_names(example.fields, site.schema.fields, example.where)
    count = MAX_ALIGNED if all(len(page.body) < _SMALL_PAGE for page in site.pages) else _MAX_PAGES
    # Copies, so that a site's trees are freed with its cases made.
    pages = [
        Page(page.body, page.url, source=page.source, content_type=page.content_type)
        for page in choose_pages(site.pages, [page for page in site.pages if shown_on(page, site.examples)], count)
    ]
    with without_garbage_collection():
        outlines = [Outline(page) for page in pages]
        return [case for group in by_layout(pages) for case in _cases(site, [outlines[at] for at in group])]


def _cases(site: TrainingSite, outlines: list[Outline]) -> list[Case]:
    pages = [outline.page for outline in outlines]
    shown, language = [shown_on(page, site.examples) for page in pages], language_of(pages)
    fields = [field for field in site.schema.fields.values() if not field.fields]
    bare = [Field(name=field.name, type=field.type, many=field.many, months_of=field.months_of) for field in fields]

    def views() -> Iterator[tuple[str, Sample]]:
        name, hidden = site.schema.name, (CellSource.JSON_LD, CellSource.SCRIPT)
        yield AS_IS, (whole := Sample(outlines, [*fields, *site.absent], language, record_name=name))
        if pages[0].embedded.json_ld:
            yield "no embedded data", whole.without(hidden)
        if len(pages) > 2:
            yield "one page", Sample(outlines[:1], fields, language, record_name=name)
        if site.examples and bare != fields and zlib.crc32(site.name.encode()) % 3 == 0:  # some sites are enough
            yield "no hints", Sample(outlines, bare, language, record_name=name)

    cases: list[Case] = []
    declared: dict[str, Shown] = {}
    for view, sample in views():
        for field in sample.fields[: len(fields)]:
            evidence = FieldFeatures(sample, field)
            if view == AS_IS:
                declared[field.name] = _declared(evidence)
            given = {at: on_page[field.name] for at, on_page in enumerate(shown) if field.name in on_page}
            if view == "no hints" and (not given or site.schema.fields[field.name].choices):
                continue
            if (measured := measure(evidence, narrow(evidence))).columns:
                by_given, by_key = (_agreement(sample, field, measured, t) for t in (given, declared[field.name]))
                names = (site.name, site.family or site.name, site.schema.name, view, site.weight)
                cases.append(
                    Case(*names, field, measured.rows, *_contents(measured), by_given, by_key, any(given.values()))
                )
        if view == AS_IS:
            cases += _presumed_absent(site, sample, site.absent, LACKING)
    if other := site.unsuited:
        sample = Sample(outlines[:1], list(other.fields.values()), language, record_name=other.name)
        cases += _presumed_absent(site, sample, sample.fields, UNSUITED)
    return cases


def _presumed_absent(site: TrainingSite, sample: Sample, fields: Sequence[Field], view: str) -> Iterator[Case]:
    """No column is right, unless the field is like one of the site's own or the page plainly names it after all."""
    for field in fields:
        if any(nearness(field.name, own) > _ALIKE for own in site.schema.fields):
            continue
        evidence = FieldFeatures(sample, field)
        measured = measure(evidence, narrow(evidence))
        naming = measured.rows[:, FEATURES.index("naming")]
        if measured.columns and naming.max() < 0.8 and evidence.names_the_record < 1:
            names = (site.name, site.family or site.name, site.schema.name, view, site.weight * _WEIGHT_IF_PRESUMED)
            yield Case(*names, field, measured.rows, *_contents(measured), 0 * naming, np.nan * naming)


def _contents(measured: Measured) -> tuple[list[str], list[tuple[str, ...]], list[tuple[Any, ...]]]:
    return (
        [column.first.label.text for column in measured.columns],
        [tuple(cells[0].text[:_LONGEST_KEPT] for cells in column.cells.values()) for column in measured.columns],
        [tuple(on_page[0] for on_page in found.values()) for found in measured.found],
    )


def _declared(evidence: FieldFeatures) -> Shown:
    """The texts of the JSON-LD key that is named most like the field, and stands least deep."""
    is_key = (evidence["source"] == CellSource.JSON_LD) & (evidence["fit"] > 0) & (evidence["own_name"] >= 0.8)
    if evidence.names_the_record:  # every object has a name, the site and the author too
        is_key &= evidence["in_headline"] + evidence["holds_headline"] > 0.5
    is_key &= (evidence["in_aside"] == 0) & (evidence["in_furniture"] == 0) & (evidence["constant"] < 2)
    if not is_key.any():
        return {}
    fitness = evidence["own_name"] - 0.05 * evidence["depth"] + 0.1 * (evidence["items"] > 0)
    column: Column = evidence.sample.columns[int(np.argmax(np.where(is_key, fitness, -np.inf)))]
    if evidence.field.type in ("money", "area", "number"):  # written for machines, not in the page's own format
        found = evidence.sample.values_of(evidence.field, column)
        return {at: [v["amount"] if isinstance(v, dict) else v for v in values] for at, values in found.items()}
    return {at: [cell.text for cell in cells] for at, cells in column.cells.items()}


def _agreement(sample: Sample, field: Field, measured: Measured, truth: Shown) -> np.ndarray:
    grades = (
        [grade(sample, field, column, at, truth[at]) for at in found if at in truth]
        for column, found in zip(measured.columns, measured.found, strict=True)
    )
    return np.array([sum(on_pages) / len(on_pages) if on_pages else np.nan for on_pages in grades])
