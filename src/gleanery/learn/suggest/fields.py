"""Proposes fields from the columns of a sample, whose outlines are pages or the blocks of a list."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from gleanery.learn.align.outline import RUN, Box, Outline
from gleanery.learn.columns import CellSource, Column
from gleanery.learn.features.sample import Sample
from gleanery.learn.suggest.names import TITLE, Proposals, holds_a_list, may_be_name, name_without_label
from gleanery.learn.suggest.types import type_of
from gleanery.learn.vocabulary import meanings_of
from gleanery.page.tables import table_of
from gleanery.page.text import INLINE_TAGS, text_of
from gleanery.page.tree import Element
from gleanery.recipe.cutting import split
from gleanery.schema import Field

_MIN_COVERAGE = 0.4
_SHORTEST_PROSE = 80
_SHORTEST_BLURB = 16
_MAX_OWN_ROWS = 2
_LONGEST_AMOUNT = 16
_PAGES_TO_TRUST_HEADINGS = 4
_SURE_LABEL, _STRESSED_LABEL = 0.9, 0.7
_NEAR_HEADLINE = 3.5  # the logarithm of a number of texts
_DESCRIPTION = Field(name="description")
# Pages often show these with no label.
_UNLABELLED = [
    Field(name="price", type="money"), _DESCRIPTION, Field(name="author"), Field(name="location"),
    Field(name="company"),
]  # fmt: skip
_LISTS = [Field(name="ingredients"), Field(name="instructions"), Field(name="features"), Field(name="tags")]
_NO_VALUES = ("in_hidden", "in_control", "in_struck")
_OUTSIDE_THE_RECORD = ("in_furniture_tag", "in_furniture", "in_aside", "cards")


def fields_of_pages(outlines: Sequence[Outline], language: str) -> Proposals:
    """Propose the fields of pages that show one record each: the title, what has a label, and the usual others."""
    sample = Sample(outlines, [TITLE, *_UNLABELLED, *_LISTS], language)
    has, proposals = sample.traits.plain, Proposals(sample.plain_format)
    is_own = _is_own(sample) & (sum(has[name] for name in _OUTSIDE_THE_RECORD) == 0)
    is_node = has["source"] == CellSource.NODE
    headline = has["in_headline"] + has["in_title"] * has["heading"] + has["heading"] / 10
    headline = np.where(is_own & (has["in_head"] == 0), headline, 0)
    if headline.max(initial=0) > 0.5:
        proposals.add_column(TITLE.name, sample.columns[int(headline.argmax())])
    is_own &= _is_bare_value(sample)
    has_many_pages = len(outlines) >= _PAGES_TO_TRUST_HEADINGS
    # A sidebar whose values change from page to page holds the record's facts.
    is_fact = _is_own(sample) & _is_bare_value(sample) & (has["label_strength"] >= _SURE_LABEL) & has_many_pages
    is_fact &= (has["variety"] > 0.5) & (has["cards"] + has["in_link"] == 0)
    _add_labelled(sample, is_own | is_fact, proposals, trusts_stress=has_many_pages)
    _add_named_lists(sample, is_own & is_node, proposals)
    for at, field in enumerate(_UNLABELLED, 1):
        named = np.where(is_own, sample.traits.likeness["own_name"][:, 0, at] - has["headline_distance"] / 50, 0)
        likely = (sample.columns[index] for index in np.argsort(-named)[:10] if named[index] > 0.4)
        fitting = (each for each in likely if type_of(each.texts, sample.plain_format) in (field.type, "address"))
        if (best := next(fitting, None)) and not proposals.has_meaning(field.name):
            proposals.add_column(field.name, best)
    is_own &= is_node & (has["in_head"] == 0)
    _add_unlabelled(sample, is_own & (has["headline_distance"] < _NEAR_HEADLINE), proposals)
    _add_description(sample, is_own & (has["is_paragraph"] > 0.5), proposals, _SHORTEST_PROSE)
    return proposals


def fields_of_blocks(outlines: Sequence[Outline], language: str) -> Proposals:
    """Propose the fields of a list's blocks. Few have labels, so they are also named by their markup or their type."""
    sample = Sample(outlines, [TITLE, *_UNLABELLED], language)
    has, proposals, is_own = sample.traits.plain, Proposals(sample.plain_format), _is_own(sample)
    is_node = has["source"] == CellSource.NODE
    is_text = is_own & is_node & (has["leaves"] < 2.1) & (has["digits"] < 0.5) & (has["label_strength"] < _SURE_LABEL)
    is_named = sample.traits.likeness["own_name"][:, 0, 0] * (has["leaves"] < 1.1)
    stress = 3 * np.sqrt(has["heading"]) + has["in_link"] + 0.5 * has["in_bold"] + is_named
    fitness = 2 * has["variety"] + has["coverage"] + stress - has["position"] - 0.3 * np.abs(has["length"] - 5)
    if (is_title := is_text & (stress >= 0.5) & (has["variety"] > 0.5) & (has["siblings"] < 2)).any():
        proposals.add_column(TITLE.name, sample.columns[int(np.where(is_title, fitness, -np.inf).argmax())])
    is_own &= _is_bare_value(sample)
    _add_labelled(sample, is_own & (has["label_follows"] == 0), proposals, trusts_stress=True)
    _add_unlabelled(sample, is_own & is_node, proposals)
    if not proposals.has_meaning(TITLE.name):
        is_short = is_text & (has["variety"] > 0.5) & (has["length"] < np.log2(_SHORTEST_PROSE))
        if first := next((each for each in _in_reading_order(sample, is_short) if not proposals.has(each)), None):
            proposals.add_column(TITLE.name, first)
    _add_description(
        sample,
        is_own & is_node,
        proposals,
        _SHORTEST_PROSE if proposals.fields.keys() - {TITLE.name} else _SHORTEST_BLURB,
    )
    return proposals


def _is_own(sample: Sample) -> np.ndarray:
    """Mark the columns that show something of the record, and that differ from one record to the next."""
    has = sample.traits.plain
    is_apart = sum(has[name] for name in _NO_VALUES) > 0
    is_single = np.array([not column.is_list for column in sample.columns], dtype=bool)
    is_own: np.ndarray = ~is_apart & is_single & (has["coverage"] >= _MIN_COVERAGE) & (has["constant"] < 1.5)
    return np.asarray(is_own & (has["source"] <= CellSource.PART))


def _is_bare_value(sample: Sample) -> np.ndarray:
    has = sample.traits.plain
    return np.asarray((has["ends_with_colon"] == 0) & (has["own_label"] < 0.5) & (has["cut_short"] == 0))


def _in_reading_order(sample: Sample, wanted: np.ndarray) -> Iterator[Column]:
    """At one place, the whole comes before its parts."""
    has = sample.traits.plain
    order = np.lexsort((has["share_of_whole"] < 1, -has["leaves"], has["position"].round(3)))
    return (sample.columns[index] for index in order[wanted[order]])


def _add_labelled(sample: Sample, is_own: np.ndarray, proposals: Proposals, *, trusts_stress: bool) -> None:
    """On few pages any heading passes for a label, so unless `trusts_stress` it must be a word of the glossary."""
    has = sample.traits.plain
    is_labelled = (has["label_strength"] >= _STRESSED_LABEL - 0.01) & (has["label_repeats"] <= 2)
    is_labelled &= (has["holds_headline"] == 0) | (has["leaves"] < 1.1)
    # "Poster: A study of …" is a title, as is the heading after a menu's last word.
    is_in_title = (has["source"] != CellSource.NODE) & (has["in_link"] + has["heading"] > 0) & (has["digits"] < 0.2)
    is_labelled &= ~is_in_title & (has["heading"] < 0.9)

    def is_named(column: Column, leaves: float) -> bool:
        label = column.first.label
        text, is_known = label.text.strip(" :："), bool(meanings_of(label.text))
        labels = Counter(cells[0].label.text for cells in column.cells.values())
        is_usual = labels[label.text] >= max(
            0.9 * labels.total(), len(sample.outlines) / 2, min(2, len(sample.outlines))
        )
        is_sure = label.strength >= _SURE_LABEL
        is_small = leaves < (4 if is_sure else 2.5)
        is_whole = is_small or holds_a_list(column) or _DESCRIPTION.name in meanings_of(text)
        is_trusted = (is_known or is_sure or trusts_stress) and not _is_one_of_many_rows(column)
        return is_usual and is_whole and is_trusted and may_be_name(text)

    leaves = dict(zip(sample.columns, has["leaves"].tolist(), strict=True))
    columns = [each for each in _in_reading_order(sample, is_own & is_labelled) if is_named(each, leaves[each])]
    labels_within: dict[Box | None, set[str]] = defaultdict(set)
    for column in columns:
        for outer in column.first.box.upwards() if column.first.box else ():
            labels_within[outer].add(column.first.label.text)
    for column in columns:
        label = column.first.label.text.strip(" :：")
        inner = labels_within[column.first.box] - {column.first.label.text}
        is_section = not column.first.whole and (len(inner) > 1 or column.first.text.startswith(tuple(inner)))
        if not is_section and ("/" not in label or len(split(column.first.text, "/")) == 1):
            proposals.add_column(label, column)


def _add_named_lists(sample: Sample, wanted: np.ndarray, proposals: Proposals) -> None:
    """Add the usual lists, by their classes or by a heading such as "Ingredients for 4"."""
    likeness = np.max([sample.traits.likeness[name][:, 0] for name in ("own_name", "outer_name", "near_label")], axis=0)
    for field in _LISTS:
        is_named = likeness[:, sample.fields.index(field)] > 0.5
        best = next(filter(holds_a_list, _in_reading_order(sample, wanted & is_named)), None)
        if best and not proposals.has_meaning(field.name):
            proposals.add_column(field.name, best)


def _add_unlabelled(sample: Sample, wanted: np.ndarray, proposals: Proposals) -> None:
    for column in _in_reading_order(sample, wanted):
        if _is_in_prose(column):
            continue
        if _is_one_value(column) and not proposals.has(column) and (name := name_without_label(column, proposals)):
            proposals.add_column(name, column)


def _add_description(sample: Sample, wanted: np.ndarray, proposals: Proposals, shortest: int) -> None:
    """Take the longest run of text that no field has, unless a field is a description already."""
    has = sample.traits.plain
    lengths = np.where(wanted & (has["digits"] < 0.2), has["length"], 0)
    longest = (sample.columns[at] for at in np.argsort(-lengths) if 2 ** lengths[at] >= shortest)
    best = next((column for column in longest if _is_one_value(column) and not proposals.has(column)), None)
    if best and not proposals.has_meaning(_DESCRIPTION.name):
        proposals.add_column(_DESCRIPTION.name, best)


def _is_one_of_many_rows(column: Column) -> bool:
    """Tell whether its label is the heading of a table's column, which names a list's values and not the page's."""
    node = column.first.box.node if column.first.box else None
    table = table_of(row) if isinstance(node, Element) and (row := node.closest("tr")) else None
    if table is None or len(table.grid) - len(table.header_rows) <= _MAX_OWN_ROWS:
        return False
    return any(text_of(cell) == column.first.label.text for cells in table.heading_cells for cell in cells)


def _is_in_prose(column: Column) -> bool:
    parent = column.first.box.wrapper.parent if column.first.box else None
    return parent is not None and sum(len(kid.text) for kid in parent.kids if kid.tag == RUN) > _SHORTEST_PROSE / 2


def _is_one_value(column: Column) -> bool:
    """Tell a run of text, with any emphasis in it, from a box that groups several values."""
    kids, length = column.first.box.core.kids if column.first.box else [], len(column.first.text)
    is_inline = all(kid.tag == RUN or kid.tag in INLINE_TAGS for kid in kids)
    loose = sum(len(kid.text) for kid in kids if kid.tag == RUN)
    return not kids or (is_inline and (length < _LONGEST_AMOUNT or 2 * loose > length))
