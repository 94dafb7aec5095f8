"""Finds the list that pages are mainly about, before there is any schema, and proposes its fields."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gleanery.learn.align.outline import Outline
from gleanery.learn.features.sample import Sample
from gleanery.learn.records.blocks import BlockKind
from gleanery.learn.records.choose import kinds_in, load_list_models
from gleanery.learn.suggest.fields import fields_of_blocks
from gleanery.learn.suggest.names import Proposals
from gleanery.page.tables import Table, table_of
from gleanery.page.text import text_of
from gleanery.page.tree import Element
from gleanery.schema import Field
from gleanery.schema.sources import DEFAULT_NAME
from gleanery.values import Format

_MIN_BLOCKS = 3
_BLOCKS_COMPARED = 12
_ROWS_READ = 50
# The learner's model of lists needs a record to look for. This one asks for nothing but a few texts.
_ANY_RECORD = Field(
    name=DEFAULT_NAME,
    many=True,
    fields={name: Field(name=name) for name in ("title", "description", "category", "location")},
)


class MainList(NamedTuple):
    kind: BlockKind
    score: float
    """The log-odds that its blocks are records."""


def main_list(outlines: Sequence[Outline], language: str) -> MainList | None:
    kinds, rows = kinds_in(Sample(outlines, [], language), _ANY_RECORD)
    model = load_list_models(None).kinds
    scores = model.scores(model.inputs(rows)) if kinds else np.zeros(0)
    found = (
        MainList(kind, score)
        for kind, score in zip(kinds, scores.tolist(), strict=True)
        if max(map(len, kind.blocks.values())) >= _MIN_BLOCKS and 2 * len(kind.blocks) >= len(outlines)
    )
    return max(found, key=lambda each: each.score, default=None)


def fields_of_list(kind: BlockKind, outlines: Sequence[Outline], language: str) -> Proposals:
    """Propose a field for each column of a table with headings, or else from what the blocks show."""
    some = kind.spread(_BLOCKS_COMPARED)
    tables = [_table_with_headings(node) if isinstance(node := block[0].node, Element) else None for _, block in some]
    # Among tables of one build, take the headings that most rows have.
    if (table := max(tables, key=lambda one: sum(_headings(other) == _headings(one) for other in tables))) is None:
        blocks = [Outline(outlines[at].page, kind.node_of(block)) for at, block in some]
        return fields_of_blocks(blocks, language)
    rows = [cells for row, cells in table.grid.items() if row not in table.header_rows and len(set(cells)) > 1]
    proposals = Proposals(Format(language))
    for at, heading in enumerate(table.headings):
        if texts := [text for cells in rows[:_ROWS_READ] if at < len(cells) and (text := text_of(cells[at]))]:
            proposals.add(heading, texts)
    return proposals


def _headings(table: Table | None) -> list[str]:
    return table.headings if table else []


def _table_with_headings(row: object) -> Table | None:
    table = table_of(row) if isinstance(row, Element) else None
    return table if table and sum(map(bool, table.headings)) > 1 else None
