"""How the fields of one record relate: which names it, which is its own link, and where a nested record's link is."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

from gleanery.learn.columns import CellSource
from gleanery.learn.rank.boundaries import NEARLY_AS_LIKELY
from gleanery.learn.rank.candidate import Candidate
from gleanery.learn.rank.rank import Ranking
from gleanery.learn.vocabulary import meanings_of, words_of
from gleanery.schema import Field

_BY_ELIMINATION = 0.45
_OWN_LINK_WORDS = frozenset({"url", "uri", "link", "href", "permalink", "page", "detail", "own", "item"})


def lead_of(fields: Sequence[Field]) -> Field | None:
    """The field that names the record."""
    texts = [field for field in fields if field.type == "text" and not field.fields and not field.on_link]
    return next((field for field in texts if "title" in meanings_of(field.name)), next(iter(texts), None))


def is_own_link(field: Field, record_name: str) -> bool:
    """Whether the field is the address of the record itself, as `link` and `job_url` are for a job."""
    words = set(words_of(field.name)) - set(words_of(record_name))
    return field.type == "url" and not field.many and words <= _OWN_LINK_WORDS


def without_shared_links(link: Ranking) -> Ranking:
    """Leave out the links that several records share, as they do a brand's, if a likely one differs between them."""
    likely = [c for c in link.candidates if c.confidence >= NEARLY_AS_LIKELY * link.candidates[0].confidence]
    most = max((c["value_variety"] for c in likely if c["yield"] > 0.5), default=0)
    return replace(link, candidates=[c for c in link.candidates if c.is_shown or c["value_variety"] >= 0.6 * most])


def link_by_name(link: Ranking, name: Ranking) -> Ranking:
    """A record's address is the link on its name, or else the nearest one."""
    if not name.candidates or any(candidate.is_shown for candidate in link.candidates):
        return link
    named = name.candidates[0]

    def rescored(candidate: Candidate) -> Candidate:
        pairs = [
            (candidate.column.cells[at][0].box, named.column.cells[at][0].box)
            for at in candidate.found.keys() & named.found.keys()
        ]
        gaps = [abs(mine.order - theirs.order) + 0.5 * (not mine.text) for mine, theirs in pairs if mine and theirs]
        nearness = sum(1 / (1 + gap) for gap in gaps) / len(named.found)
        varies = min(1, 0.1 + candidate["value_variety"] / max(0.05, named["value_variety"]))
        return replace(
            candidate, confidence=min(named.confidence, 0.75 * nearness * varies + 0.25 * candidate.confidence)
        )

    return replace(link, candidates=sorted(map(rescored, link.candidates), key=lambda c: -c.confidence))


def by_elimination(rankings: Mapping[str, Ranking], chosen: dict[str, list[Candidate]]) -> dict[str, list[Candidate]]:
    """Pair the only text field that has no column with the only cell of a headless table's row that has no field."""
    left = [rankings[name] for name, layouts in chosen.items() if not layouts]
    if len(left) != 1 or left[0].field.type != "text" or len(chosen) < 2:
        return chosen
    taken = {tuple(layout.column.texts) for layouts in chosen.values() for layout in layouts}
    cells = (c for c in left[0].candidates if c["in_table_cell"] == 1 and c["source"] == CellSource.NODE)
    free = {texts: c for c in reversed(list(cells)) if (texts := tuple(c.column.texts)) not in taken}
    if len(free) != 1:
        return chosen
    (cell,) = free.values()
    if (label := cell.column.first.label).strength >= 0.9 and not any(label.text in texts for texts in taken):
        return chosen  # its heading says that it is something else
    return chosen | {left[0].field.name: [replace(cell, confidence=_BY_ELIMINATION)]}


def as_pair(rankings: Mapping[str, Ranking], chosen: dict[str, list[Candidate]]) -> dict[str, list[Candidate]]:
    """A `value` that has no column is the text after its name. The name may have taken it, as it varies more."""
    if len(chosen) != 2 or chosen.get("value", True):
        return chosen
    (lead,) = chosen.keys() - {"value"}
    names = [c for c in rankings[lead].candidates if c.is_shown or c.confidence >= _BY_ELIMINATION]
    for name, value in product(names, rankings["value"].candidates):
        mine, theirs = name.column.first.box, value.column.first.box
        is_next = mine and theirs and theirs.order == mine.end
        if is_next and name.found.keys() == value.found.keys():
            return {lead: [name], "value": [replace(value, confidence=_BY_ELIMINATION)]}
    return chosen


def without_name(ranking: Ranking, name: Ranking) -> Ranking:
    """Leave out the columns that have the record's name among other texts: they are its whole block, or most of it."""
    if not name.candidates or ranking.field.type != "text":
        return ranking
    named = name.candidates[0].column.cells

    def holds_name(candidate: Candidate) -> bool:
        pairs = [(cells[0], named[at][0].box) for at, cells in candidate.column.cells.items() if at in named]
        holding = (
            box and cell.box and cell.box in box.upwards() and cell.text.count("\n") > box.text.count("\n")
            for cell, box in pairs
        )
        return 2 * sum(map(bool, holding)) > len(pairs)

    return replace(ranking, candidates=[c for c in ranking.candidates if c.is_shown or not holds_name(c)])
