"""What the fields of one record say about each other: its link is by its name, and what is left over is the rest."""

from collections.abc import Sequence
from dataclasses import replace

from gleanery.learn.columns import CellSource
from gleanery.learn.rank.assign import MIN_CONFIDENCE
from gleanery.learn.rank.candidate import Candidate
from gleanery.learn.rank.rank import Ranking
from gleanery.learn.vocabulary import meanings_of
from gleanery.schema import Field

_LEFT_OVER = 0.45


def lead_of(fields: Sequence[Field]) -> Field | None:
    """The field that names the record."""
    texts = [field for field in fields if field.type == "text" and not field.fields and not field.on_link]
    return next((field for field in texts if "title" in meanings_of(field.name)), next(iter(texts), None))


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


def with_leftovers(
    rankings: Sequence[Ranking], chosen: dict[str, list[Candidate]], *, followed: bool
) -> dict[str, list[Candidate]]:
    """If a block has just as many unclaimed texts as there are text fields without a place, they pair up in order.

    Where a link is `followed`, a field may be on the other page instead, unless it belongs to the link.
    """
    open_fields = [
        ranking
        for ranking in rankings
        if not chosen[ranking.field.name] and ranking.field.type == "text"
        and not (ranking.field.pattern or ranking.field.choices) and (ranking.field.on_link or not followed)
    ]  # fmt: skip
    if not open_fields:
        return chosen
    taken = [
        c for ranking in rankings if ranking.field.type not in ("url", "image") for c in chosen[ranking.field.name]
    ]
    left: list[Candidate] = []
    for candidate in sorted(open_fields[0].candidates, key=lambda c: (-len(c.found), -c.confidence)):
        is_value = candidate.column.first.source == CellSource.NODE and (
            candidate["value_variety"] > 0.1 or len(candidate.found) < 4
        )
        is_own = candidate["label_rival"] < MIN_CONFIDENCE and candidate["other_type"] < 0.5
        if (
            is_value
            and is_own
            and candidate["yield"] >= 0.3
            and not any(_overlap(candidate, c) for c in (*taken, *left))
        ):
            left.append(candidate)
    if len(left) != len(open_fields):
        return chosen
    left.sort(key=lambda candidate: candidate["position"])
    return chosen | {r.field.name: [replace(c, confidence=_LEFT_OVER)] for r, c in zip(open_fields, left, strict=True)}


def _overlap(one: Candidate, other: Candidate) -> bool:
    shared = one.found.keys() & other.found.keys()
    pairs = [(one.column.cells[at][0].text, other.column.cells[at][0].text) for at in shared]
    return 2 * sum(mine in theirs or theirs in mine for mine, theirs in pairs) > len(pairs)
