"""Why each field got its rule, or none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gleanery.errors import InputError, likely_fix
from gleanery.learn.features.matrix import LAYER_FEATURES
from gleanery.learn.rank.candidate import Candidate
from gleanery.learn.rank.rank import Ranking
from gleanery.learn.rank.write_rule import write_rule
from gleanery.learn.records.fields import Finding
from gleanery.learn.records.flatten import dotted
from gleanery.recipe import Rule

_MAX_CANDIDATES = 5
_MAX_SAMPLES = 3
_NOTABLE = 0.05
_MAX_REASONS = 3


@dataclass(frozen=True)
class CandidateView:
    rule: Rule
    confidence: float
    chosen: bool
    pages: int
    samples: list[str]
    verdict: str
    """For the chosen, what speaks for it most. For another, what put it behind."""


@dataclass(frozen=True)
class FieldExplanation:
    field: str
    """Its dotted path."""
    pages: int
    """The size of the sample: pages, or for a nested record its blocks."""
    columns: int
    left_after: dict[str, int]
    candidates: list[CandidateView]


def explain_findings(findings: Sequence[Finding], field: str | None = None) -> list[FieldExplanation]:
    """For all fields, or for one and those nested in it; once for each of the site's layouts."""
    everything = [entry for finding in findings for entry in _rankings_in(finding, "")]
    wanted = [entry for entry in everything if field is None or f".{field}." in f".{entry[0]}."]
    if field and not wanted:
        hint = likely_fix(field, dict.fromkeys(path for path, _, _ in everything))
        raise InputError(f'There is no field "{field}" to explain. {hint}')
    return [_explain(*entry) for entry in wanted]


def _rankings_in(finding: Finding, prefix: str) -> Iterator[tuple[str, Finding, Ranking]]:
    for name, ranking in finding.rankings.items():
        yield prefix + dotted(name), finding, ranking
    for name, nested in finding.nested.items():
        yield from _rankings_in(nested, f"{prefix}{dotted(name)}.")


def _explain(path: str, finding: Finding, ranking: Ranking) -> FieldExplanation:
    chosen = finding.chosen[ranking.field.name]
    taken = {candidate.column for candidate in chosen}
    others = [candidate for candidate in ranking.candidates if candidate.column not in taken]
    alone = {candidate.column: candidate.confidence for candidate in ranking.candidates}
    views = [
        CandidateView(
            write_rule(finding.sample, ranking.field, [candidate]),
            max(candidate.confidence, alone[candidate.column]),
            candidate in chosen,
            len(candidate.found),
            [" | ".join(cell.text for cell in candidate.column.cells[at]) for at in candidate.found][:_MAX_SAMPLES],
            _verdict(candidate, chosen, finding) + _rivalry(candidate.confidence, alone[candidate.column]),
        )
        for candidate in [*chosen, *others][: max(_MAX_CANDIDATES, len(chosen))]
    ]
    return FieldExplanation(path, len(finding.sample.outlines), len(finding.sample.columns), ranking.left_after, views)


def _verdict(candidate: Candidate, chosen: list[Candidate], finding: Finding) -> str:
    reasons = finding.scorer.reasons(candidate.features)
    if candidate.is_shown and candidate in chosen:
        return "agrees with the examples"
    if candidate in chosen:
        return f"won by {_strongest(reasons)}"
    if not chosen:
        return f"too unsure, or another field's; held back by {_strongest({n: -moved for n, moved in reasons.items()})}"
    best = chosen[0]
    if candidate.found == best.found:
        return "gives the same values"
    layer_gaps = {name: best[name] - candidate[name] for name in LAYER_FEATURES}
    layer = max(layer_gaps, key=layer_gaps.__getitem__)
    gaps = {name: moved - reasons[name] for name, moved in finding.scorer.reasons(best.features).items()}
    lost_at = f'lost most at the layer "{layer.removeprefix("layer ")}"; ' if layer_gaps[layer] > 0 else ""
    return f"{lost_at}behind on {_strongest(gaps)}"


def _rivalry(confidence: float, alone: float) -> str:
    return f"; only {confidence:.2f} against a rival that disagrees" if alone - confidence >= _NOTABLE else ""


def _strongest(moved: dict[str, float]) -> str:
    names = sorted(moved, key=lambda name: -moved[name])[:_MAX_REASONS]
    return ", ".join(f"{name.replace('_', ' ')} ({moved[name]:.1f})" for name in names)
