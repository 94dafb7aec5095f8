"""How the fields of one record relate: which names it, and where a nested record's link is."""

from collections.abc import Sequence
from dataclasses import replace

from gleanery.learn.meaning.types import likely_type
from gleanery.learn.rank.candidate import Candidate
from gleanery.learn.rank.rank import Ranking
from gleanery.learn.vocabulary import meanings_of
from gleanery.schema import Field


def lead_of(fields: Sequence[Field]) -> Field | None:
    """The field that names the record."""
    texts = [field for field in fields if field.type == "text" and not field.fields and not field.on_link]
    titles = (field for field in texts if "title" in meanings_of(field.name))
    return next(titles, None) or next((field for field in texts if likely_type(field) == "text"), None)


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
