"""Aligns a sample into columns."""

from collections.abc import Collection, Sequence

from gleanery.learn.columns.attributes import gather_attributes
from gleanery.learn.columns.choices import gather_marked, gather_menus
from gleanery.learn.columns.classes import gather_classes
from gleanery.learn.columns.column import Cell, CellSource, Column, ColumnBuilder, Locator, Robustness
from gleanery.learn.columns.cuts.forms import parts_by_form, wanted_parts
from gleanery.learn.columns.cuts.lacking import without_lacking
from gleanery.learn.columns.cuts.next_labels import up_to_next_label
from gleanery.learn.columns.cuts.omissions import (
    with_emphasis,
    without_badges,
    without_footnotes,
    without_group_headings,
)
from gleanery.learn.columns.cuts.parts import parts_of
from gleanery.learn.columns.cuts.spans import (
    addresses_in,
    codes_in,
    counts_after_emoji,
    names_in,
    numbers_in,
    places_in,
    times_in,
)
from gleanery.learn.columns.cuts.trimming import (
    without_copies,
    without_edges,
    without_headings,
    without_kinds,
    without_last_links,
    without_names,
    without_previews,
)
from gleanery.learn.columns.embedded import gather_address, gather_embedded
from gleanery.learn.columns.link_targets import gather_link_targets
from gleanery.learn.columns.lists import gather_lists
from gleanery.learn.columns.marks import gather_bars, gather_features, gather_stars
from gleanery.learn.columns.nodes import Nodes, gather_nodes
from gleanery.learn.columns.pictures import gather_pictures
from gleanery.learn.columns.running_text import gather_running_text
from gleanery.learn.columns.sections import is_long_text, paragraph_runs, sections_of, takes_prose
from gleanery.learn.columns.wanted import Wanted
from gleanery.learn.columns.wordless import gather_wordless
from gleanery.learn.normalise import plain
from gleanery.learn.precedents import known_values
from gleanery.learn.vocabulary import Vocabulary, meanings_of
from gleanery.recipe.reading import choice_in
from gleanery.schema import Field

__all__ = [
    "Cell",
    "CellSource",
    "Column",
    "Locator",
    "Nodes",
    "Robustness",
    "find_columns",
    "is_long_text",
    "takes_prose",
]

_MAX_AROUND_EXAMPLE = 40


def find_columns(
    sample: Sequence[Nodes], fields: Sequence[Field], vocabulary: Vocabulary, shown: Collection[str] = ()
) -> list[Column]:
    """Of attributes and scripts, only what is named like a field or is `shown` in an example becomes a column."""
    gathering = ColumnBuilder()
    lists, types = any(field.many for field in fields), {field.type for field in fields}
    parts = wanted_parts(vocabulary)
    attribute_types = types | {"url" for form in parts if form.within == "link"}
    language = sample[0].outline.page.language if sample else "en"

    def gather_unseen(builder: ColumnBuilder, wanted: Wanted) -> ColumnBuilder:
        for at, nodes in enumerate(sample):
            gather_attributes(nodes, at, wanted, attribute_types, builder, lists=lists)
            gather_classes(nodes, at, wanted, builder)
            if not nodes.outline.is_record:
                gather_embedded(nodes.outline.page, at, wanted, builder, lists=lists)
                gather_address(nodes.outline.page, at, builder)
        return builder

    gather_nodes(sample, vocabulary, gathering)
    for at, nodes in enumerate(sample):
        gather_running_text(nodes.outline, at, vocabulary, gathering)
        gather_marked(nodes, at, gathering)
        if lists:
            gather_lists(nodes, at, vocabulary, [place for place, field in enumerate(fields) if field.many], gathering)
    gather_menus(sample, vocabulary, gathering, lists=lists)
    if places := [place for place, field in enumerate(fields) if field.type not in ("url", "image")]:
        gather_wordless([nodes.outline for nodes in sample], places, vocabulary, gathering, lists=lists)
    gather_link_targets(sample, vocabulary, types, gathering, lists=lists)
    if any("rating" in meanings_of(field.name) for field in fields):
        gather_stars(sample, gathering)
        gather_bars(sample, gathering)
    if flags := [place for place, field in enumerate(fields) if field.type == "boolean"]:
        gather_features(sample, flags, vocabulary, gathering)
    if "image" in types:
        gather_pictures(sample, gathering, lists=lists)
    gather_unseen(gathering, Wanted(vocabulary, ()))
    columns: list[Column] = []
    noise: list[Column] = []
    for column in gathering.columns():
        matters = not _is_noise(column, len(sample)) or _may_matter(column.first, fields, vocabulary)
        (columns if matters else noise).append(column)
    for_examples = []
    if shown:
        # The first pass learns where the examples stand, and the second gathers those places on every page.
        gather_unseen(ColumnBuilder(), wanted := Wanted(vocabulary, shown))
        known = {locator for column in columns for locator in column.locators}
        for_examples += [c for c in gather_unseen(ColumnBuilder(), wanted).columns() if known.isdisjoint(c.locators)]
        for_examples += [c for c in noise if c.first.source <= CellSource.PART and _shows(c, shown)]
        for column in for_examples:
            column.shown_for = set()
    prose = [place for place, field in enumerate(fields) if takes_prose(field)]
    pages = [nodes.outline.page for nodes in sample]
    if not any("excluded" in meanings_of(field.name) for field in fields):
        columns += [*without_lacking(columns)]
    columns += [*without_footnotes(columns, pages)]
    columns += [*without_badges(columns, pages)]
    columns += [*with_emphasis(columns, pages)]
    cut = [*times_in(columns, language), *codes_in(columns), *names_in(columns), *addresses_in(columns)]
    cut += [*numbers_in(columns), *counts_after_emoji(columns)]
    cut += [*places_in(columns, language), *parts_by_form(columns, parts, vocabulary)]
    columns += [*parts_of(columns, lists=lists, language=language)]
    columns = [up_to_next_label(column, vocabulary) for column in columns]
    columns += [*without_group_headings(columns)]
    columns += [*without_copies(columns)]
    columns += [*without_last_links(columns)]
    columns += [*without_kinds(columns, pages)]
    columns += [*without_edges(columns, language, has_year_field="year" in types)]
    columns += [*without_headings(columns, vocabulary)]
    joined = [*sections_of(sample, vocabulary, prose)]
    if any(map(is_long_text, fields)) and not sample[0].outline.is_record:
        without_previews(columns)
        columns += [*without_names(columns, pages)]
        joined += paragraph_runs(sample)
    return [*columns, *cut, *joined, *for_examples]


def _is_noise(column: Column, pages: int) -> bool:
    """Hardly any page of a large sample has it, or all have it word for word. That is most of any site."""
    if 8 * len(column.cells) <= pages:
        return True
    first, *others = column.cells.values()
    return len(others) >= 2 and all(
        cells[0].text == first[0].text and cells[-1].text == first[-1].text for cells in others
    )


def _shows(column: Column, shown: Collection[str]) -> bool:
    text = column.first.text
    return any(example in text and len(text) - len(example) <= _MAX_AROUND_EXAMPLE for example in shown if example)


def _may_matter(cell: Cell, fields: Sequence[Field], vocabulary: Vocabulary) -> bool:
    if cell.source == CellSource.RUNNING_TEXT and cell.label.strength < 0.7 and not any(map(str.isdigit, cell.text)):
        return False  # the next words of a menu or a notice
    if vocabulary.knows(cell.label.text) or cell.source in (CellSource.META, CellSource.JSON_LD):
        return True
    names = f"{cell.names} {cell.box.names} {(cell.box.parent or cell.box).names}" if cell.box else cell.names
    return any(map(vocabulary.knows, names.split())) or (
        len(cell.text) < 60 and any(_is_a_value_of(field, cell.text) for field in fields)
    )


def _is_a_value_of(field: Field, text: str) -> bool:
    is_known = bool(known := known_values(field)) and plain(text) in known
    return is_known or text in field.examples or bool(field.choices and choice_in(field, text))
