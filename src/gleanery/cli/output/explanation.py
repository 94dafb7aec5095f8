"""Prints what `explain` found."""

from collections.abc import Iterator

from gleanery.api.explain import Explanation
from gleanery.cli.output.terminal import printable
from gleanery.learn.explain import CandidateView, FieldExplanation
from gleanery.recipe.wording import where

_LONGEST_SAMPLE = 40


def explanation_lines(explanation: Explanation, *, in_full: bool) -> Iterator[str]:
    lines = [f"{explanation.site}:"] if explanation.site else []
    lines += explanation.pages.lines() if explanation.pages else []
    if not explanation.fields:
        lines.append("  It has no recipe yet. Harvest it with a schema.")
    width = max((len(field.field) for field in explanation.fields), default=0)
    for field in explanation.fields:
        lines += _in_full(field) if in_full else [f"  {field.field:{width}}  {_in_brief(field)}"]
        if field.field in explanation.pinned:
            lines.append("    The recipe's pinned rule is used instead.")
    if explanation.fields and not in_full:
        lines.append("For a field's candidates and what decided between them, add --field NAME.")
    return map(printable, lines)


def _in_brief(field: FieldExplanation) -> str:
    chosen = next((candidate for candidate in field.candidates if candidate.chosen), None)
    return f"{chosen.confidence:.2f}  {where(chosen.rule)}  {_samples(chosen, 1)}" if chosen else "not found"


def _in_full(field: FieldExplanation) -> Iterator[str]:
    left = ", ".join(f"{layer} {count:,}" for layer, count in field.left_after.items())
    yield f"{field.field}: {field.columns:,} columns in a sample of {field.pages}. Left after each layer: {left}."
    if not field.candidates:
        yield "  No column has its type and, for a bare number, its name. Add `labels` to the schema, or an example."
    for candidate in field.candidates:
        yield f"  {'*' if candidate.chosen else ' '} {candidate.confidence:.2f}  {where(candidate.rule)}"
        yield f"          on {candidate.pages} of {field.pages}: {_samples(candidate, 3)}"
        yield f"          {candidate.verdict}"


def _samples(candidate: CandidateView, count: int) -> str:
    texts = (" ".join(text.split()) for text in candidate.samples[:count])
    return ", ".join(f'"{text[:_LONGEST_SAMPLE]}{"…" * (len(text) > _LONGEST_SAMPLE)}"' for text in texts)
