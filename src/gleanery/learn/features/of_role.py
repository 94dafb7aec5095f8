"""Features for the values that pages seldom label: a record's name, its long text, and values of a telling form."""

import math
import re
from collections.abc import Sequence
from itertools import takewhile
from statistics import fmean

import numpy as np

from gleanery.heap import learning_cache
from gleanery.learn.align.outline import HEADING_TAGS, RUN, Box
from gleanery.learn.columns import Cell, CellSource, Column
from gleanery.learn.features.context import Surroundings
from gleanery.learn.features.of_column import probes_of
from gleanery.learn.features.of_field import FieldFeatures
from gleanery.learn.features.of_meaning import expected_sorts
from gleanery.learn.features.sample import Found
from gleanery.learn.meaning.language_files import language_words
from gleanery.learn.meaning.sorts import is_told_by_form, sorts, sorts_expected, sorts_of
from gleanery.learn.meaning.vectors import nearness
from gleanery.learn.normalise import plain
from gleanery.learn.vocabulary import words_of
from gleanery.values.dates import Counted

_OF_NAME = (
    "name_is_usual", "name_is_only_usual", "name_is_kind", "name_sort", "name_of_company", "name_has_site",
    "name_lacks_words",
)  # fmt: skip
_OF_PROSE = (
    "prose_purity", "prose_has_summary", "prose_subheads", "prose_goes_on", "prose_size", "prose_first", "prose_is_due",
    "prose_has_name", "prose_lead_in",
)  # fmt: skip
_OF_FORM = (
    "form_fit", "form_missing", "only_fitting", "first_fitting", "sort_plainness", "sort_rivals", "date_coarse",
    "date_counted", "is_prompt", "of_another_form", "is_distant_year",
    "of_another_type", "prose_for_sort",
)  # fmt: skip
_OF_FACTS = ("facts_distance", "facts_block")
_OF_OWN_PAGES = ("naming_elsewhere", "layers_elsewhere", "in_other_layout", "first_in_other_layout")
OF_ROLE = (*_OF_NAME, *_OF_PROSE, *_OF_FORM, *_OF_FACTS, *_OF_OWN_PAGES)

_PROBES = 3
_LONGEST_NAME = 120
_THE_SAME = 0.95
_START_OF_SUMMARY = 25
_SENTENCE = re.compile(r".{100}|.{20}[.!?。！？…][\"”’)」]?$")
_MAX_FACTS = 30
_LONGEST_LEAD_IN = 7  # lines
_FEW_TAGS, _LONGEST_TAG = 3, 30
_WORD = re.compile(r"(?<![^\W_])[^\W\d_]{3,}(?![^\W_])|[^\x00-\u2fff]{2}")  # a code or a date has none
_NAMING_FIRST = 8
_LONGEST_PROMPT = 25
_LONGEST_VALUE = 6.7  # the logarithm of its length
_NAMES = ("person", "company", "venue")
_USUAL_YEAR = re.compile(r"1[89]|20")

Table = dict[str, np.ndarray]


def of_role(
    evidence: FieldFeatures,
    columns: Sequence[Column],
    found: Sequence[Found],
    has: Table,
    same: np.ndarray,
) -> Table:
    """The features in OF_ROLE. `has` holds the others, and `same` how far each column agrees with each."""
    table = dict.fromkeys(OF_ROLE, np.zeros(len(columns)))
    if evidence.sample.outlines[0].is_record:
        return table | _of_form(evidence, columns, found, has, same)
    if evidence.names_the_record:
        table |= _of_name(evidence, columns)
    if evidence.describes_the_record:
        table |= _of_prose(evidence, columns, has)
    return (
        table
        | _of_form(evidence, columns, found, has, same)
        | _of_facts(evidence, columns)
        | _of_own_pages(evidence, found, has)
    )


def _of_name(evidence: FieldFeatures, columns: Sequence[Column]) -> Table:
    """One page alone doesn't show that "Job Details" heads every page, but the words do."""
    sample, usual = evidence.sample, language_words("words")["usual_headings"]
    expected, company = sorts_expected(words_of(sample.record_name)), sorts().index("company")

    def of_cell(at: int, cell: Cell) -> tuple[float, ...]:
        text = cell.text[:_LONGEST_NAME]
        return (
            like_usual := max(nearness(text, heading) for heading in usual),
            max(like_usual, like_kind := nearness(text, sample.record_name)) > _THE_SAME,
            max(like_kind, sample.vocabulary.names_kind(text)),
            min(float(sorts_of(text) @ expected), 1),
            sorts_of(text)[company] * (1 - expected[company]),
            sample.surroundings[at].holds_site_name(text),
            _WORD.search(text) is None,
        )

    rows = [np.mean([of_cell(*probe) for probe in probes_of(column, _PROBES)], axis=0) for column in columns]
    return dict(zip(_OF_NAME, evidence.names_the_record * np.array(rows).T, strict=True))


def _of_prose(evidence: FieldFeatures, columns: Sequence[Column], has: Table) -> Table:
    def of_column(column: Column) -> np.ndarray:
        probes, is_joined = probes_of(column, _PROBES), column.locators[0].joined
        rows = [_prose_traits(cell, evidence.sample.surroundings[at], is_joined) for at, cell in probes]
        return np.asarray(np.mean(rows, axis=0))

    purity, has_summary, subheads, goes_on, has_name, lead_in = np.array([of_column(column) for column in columns]).T
    is_own = (has["source"] == CellSource.NODE) * (has["is_apart"] + has["constant"] + has["around_headline"] == 0)
    size = purity**4 * np.array([fmean(map(len, column.texts)) for column in columns]) * is_own
    size *= np.minimum(2 * has["yield"], 1)  # a quotation on a few pages is not the text that each page has
    distance = np.where(size > 0.1 * size.max(), has["headline_distance"] + 2 * (has["after_headline"] < 0), np.inf)
    is_first = (distance == distance.min()) & (size > 0)
    # A text that each page has of its own describes the record, unless another is labelled so.
    is_due = is_first * (has["sample_size"] > 1.5) * (has["variety"] > 0.7) * (has["another_labelled"] < 0.3)
    traits = (purity, has_summary, subheads, goes_on, np.sqrt(size / max(size.max(), 1)), is_first, is_due)
    return dict(zip(_OF_PROSE, (*traits, has_name, lead_in), strict=True))


def _prose_traits(cell: Cell, around: Surroundings, is_joined: bool) -> tuple[float, ...]:
    """The share of it that is sentences; whether the page's summary is from it, it has headings, and it is a part.

    Then whether the record's name heads it, and how many short lines do, as a date and breadcrumbs may.
    """
    lines, start = cell.text.split("\n"), around.summary[:_START_OF_SUMMARY]
    purity = sum(len(line) for line in lines if _SENTENCE.search(line[-100:])) / sum(map(len, lines))
    if not cell.box or cell.source > CellSource.PART:
        return purity, 0, 0, 0, 0, 0
    kids = cell.box.kids if not is_joined else []
    if len(kids) > _FEW_TAGS and all(kid.tag != RUN and len(kid.text) <= _LONGEST_TAG for kid in kids):
        purity = 0  # a row of tags makes a long line too
    lead_in = [*takewhile(lambda line: not _SENTENCE.search(line[-100:]), lines[:-1][:_LONGEST_LEAD_IN])]
    outer = cell.box.wrapper
    beside = outer.parent.kids if outer.parent and not is_joined else [outer]
    at = beside.index(outer) if outer in beside else 0
    neighbours = [box for box in beside[max(0, at - 1) : at + 2] if box is not outer]
    return (
        purity,
        len(start) == _START_OF_SUMMARY and start in plain(cell.text[:1000]),
        cell.box not in around.above_headline and any(kid.core.tag in HEADING_TAGS for kid in cell.box.kids),
        bool(cell.whole) or any(box.step == outer.step and _SENTENCE.search(box.text[-100:]) for box in neighbours),
        any(plain(line) == around.headline_text for line in lead_in),
        math.log2(1 + len(lead_in)),
    )


def _of_form(
    evidence: FieldFeatures, columns: Sequence[Column], found: Sequence[Found], has: Table, same: np.ndarray
) -> Table:
    """A page's only time or address needs no label, unless the field is a special one or another would take it too."""
    sample, field, every = evidence.sample, evidence.field, np.ones(len(found))
    expected = expected_sorts(sample, field)
    sort = sorts()[expected.argmax()] if expected.any() else ""
    fitting = np.maximum(has["sort_fit"], has["proven"] * (field.type != "text")) * (has["in_furniture_tag"] == 0)
    is_seen = (fitting > 0.6) & (has["is_apart"] + has["in_head"] == 0) & (has["position"] >= 0)
    is_rival = is_seen[None, :] & (np.maximum(same, same.T) < 0.5)
    rivals = is_rival @ (1 / np.maximum((same >= 0.5) @ is_seen.astype(float), 1))
    is_earlier = is_rival & (has["position"][None, :] < has["position"][:, None])
    others = (expected_sorts(sample, other) @ expected for other in sample.fields if other is not field)
    firsts = [next(iter(on_pages.values()))[0] for on_pages in found]
    dates = [value if field.type == "date" else None for value in firsts]
    missing = (1 - has["sort_fit"]) * is_told_by_form(sort) * expected.max() * (expected.sum() < 1.5)
    traits = (
        has["sort_fit"] * is_told_by_form(sort),
        missing,
        fitting / (1 + rivals),
        fitting * ~is_earlier.any(axis=1),
        has["sort_fit"] * nearness(field.name.replace("_", " "), sort),
        every * min(max(others, default=0), 1),
        np.array([isinstance(day, str) and len(day) < len("2024-03-07") for day in dates]),
        np.array([isinstance(day, Counted) for day in dates]),
        np.array([_is_prompt(column.first.text) for column in columns]),
        missing * (has["other_type"] > 0.3) * (1 - has["plainly_labelled"]),
        np.array([field.type == "year" and not any(map(_has_usual_year, each.values())) for each in found])
        * (1 - has["naming"]),
        expected.max() * (has["other_type"] > 0.5) * (has["sort_fit"] < 0.5) * (sort != "code"),
        (sort in _NAMES) * expected.max() * np.clip(has["item_length"] - _LONGEST_VALUE, 0, 1),
    )
    return dict(zip(_OF_FORM, traits, strict=True))


def _has_usual_year(values: list[object]) -> bool:
    return _USUAL_YEAR.match(str(values[0])) is not None


@learning_cache(20_000)
def _is_prompt(text: str) -> float:
    """How like "Read more" it is."""
    prompts = language_words("words")["prompts"] if len(text) <= _LONGEST_PROMPT else ()
    return max([0, *(2 * nearness(text, prompt) - 1 for prompt in prompts)])


def _of_facts(evidence: FieldFeatures, columns: Sequence[Column]) -> Table:
    """A record's values stand together: how near a column is to those that have the other fields' labels."""
    sample = evidence.sample
    place = sample.place_of(evidence.field)

    def of_column(column: Column) -> tuple[float, float]:
        at, (cell, *_) = next(iter(column.cells.items()))
        boxes = [box for box, fields in sample.surroundings[at].facts if fields != [place]]
        if not boxes or not (own := cell.box) or cell.source == CellSource.META:
            return 0, 0
        around, size = set(own.upwards()), math.log(2 + sample.surroundings[at].size)
        return (
            0.6 - math.log(1 + min(abs(box.order - own.order) for box in boxes)) / size,
            0.7 - fmean(math.log(1 + _shared_leaves(box, around)) for box in boxes[:_MAX_FACTS]) / size,
        )

    return dict(zip(_OF_FACTS, 2 * np.array([of_column(column) for column in columns]).T, strict=True))


def _of_own_pages(evidence: FieldFeatures, found: Sequence[Found], has: Table) -> Table:
    """How much of its rivals' lead is on other pages. If those have other markup, it may be the field's place here."""
    outlines = evidence.sample.outlines
    present = np.array([[at in on_pages for at in range(len(outlines))] for on_pages in found])
    meets, leader = present @ present.T, int((has["layers"] + _NAMING_FIRST * has["naming"]).argmax())
    own_naming, own_layers = (
        (meets * score).max(axis=1) for score in (has["naming"], has["layers"] - has["layers"].min())
    )
    first, theirs = present.argmax(axis=1), outlines[int(present[leader].argmax())].page.layout
    unshared = np.array([len(theirs - outline.page.layout) / max(1, len(theirs)) for outline in outlines])
    in_other_layout = np.minimum(4 * unshared[first], 1) * ~meets[leader]
    is_first = has["layers"] - has["layers"].min() > own_layers - 0.5
    traits = (
        has["naming"].max() - own_naming,
        np.ptp(has["layers"]) - own_layers,
        in_other_layout,
        in_other_layout * is_first,
    )
    return dict(zip(_OF_OWN_PAGES, traits, strict=True))


def _shared_leaves(box: Box, around: set[Box]) -> int:
    return next(outer.leaves for outer in box.upwards() if outer in around)
