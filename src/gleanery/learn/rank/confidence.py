"""The ranker judges each column by itself. Of two likely ones that disagree, only one can be right."""

from collections.abc import Mapping
from dataclasses import replace

from gleanery.learn.columns import Column
from gleanery.learn.rank.boundaries import refined
from gleanery.learn.rank.candidate import Candidate
from gleanery.learn.rank.rank import Ranking

_NEGLIGIBLE = 0.01  # a rival's odds, as a share of the chosen column's
_NEARLY_SURE = 0.9999


def against_rivals(
    chosen: Mapping[str, list[Candidate]], rankings: Mapping[str, Ranking]
) -> dict[str, list[Candidate]]:
    """Give each chosen column its share of the odds: against the likeliest that says otherwise, and against none."""
    in_use = {candidate.column for columns in chosen.values() for candidate in columns}
    return {
        name: [_against_rival(candidate, rankings[name], in_use) for candidate in columns]
        for name, columns in chosen.items()
    }


def _against_rival(chosen: Candidate, ranking: Ranking, in_use: set[Column]) -> Candidate:
    odds = _odds(chosen)
    for other in () if chosen.is_shown else ranking.candidates:
        if _odds(other) < _NEGLIGIBLE * odds:
            break
        if other.column in in_use or not _contradicts(other, chosen):
            continue
        # One that only has other edges, and would have been given these, is the same answer.
        if _contradicts(refined(ranking.field, other, ranking.candidates)[0], chosen):
            return replace(chosen, confidence=odds / (1 + odds + _odds(other)))
    return chosen


def _contradicts(other: Candidate, chosen: Candidate) -> bool:
    return 2 * len(other.found.keys() & chosen.found.keys()) > len(chosen.found) and chosen.agreement(other) < 0.5


def _odds(candidate: Candidate) -> float:
    return (confidence := min(candidate.confidence, _NEARLY_SURE)) / (1 - confidence)
