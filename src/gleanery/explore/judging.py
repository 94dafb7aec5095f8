"""What one page, by itself, says about being a target."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp
from pathlib import Path

from gleanery.explore.emptiness import Emptiness, emptiness_of
from gleanery.explore.fit import LABEL, Clues, SchemaProbe, Vector
from gleanery.explore.sketch import Sketch, Zone, sketch_of
from gleanery.page import Page
from gleanery.schema import Schema

_STATES_FIELDS = 0.6


@dataclass(frozen=True)
class Opinion:
    sketch: Sketch
    clues: Clues
    empty: Emptiness | None
    probability: float
    """Of a target, by the cross-site classifier."""


@dataclass(frozen=True)
class Merit:
    """How a page compares with the other pages of its site."""

    held: Vector
    """For each field, how sure it is that the page holds it."""
    fit: float
    score: float


class Judge:
    def __init__(self, schema: Schema, model: Path | None = None) -> None:
        self.probe = SchemaProbe(schema)
        self.wants_lists = schema.per_page == "many"

    def opinion(self, page: Page) -> Opinion:
        sketch = sketch_of(page)
        clues = self.probe.clues(page, sketch)
        merit = self.merit(Opinion(sketch, clues, None, 0.5))
        empty = emptiness_of(page, sketch, states_fields=merit.fit >= _STATES_FIELDS)
        return Opinion(sketch, clues, empty, 0.0 if empty else 1 / (1 + exp(-6 * (merit.score - 0.5))))

    def merit(self, opinion: Opinion, zones: Sequence[Zone] | None = None) -> Merit:
        """`zones` has one for each piece, where the site's other pages have shown more than the sketch did."""
        pieces = opinion.sketch.pieces
        zones = zones or [piece.zone for piece in pieces]
        repeated = [piece.repeated or zone == "card" for piece, zone in zip(pieces, zones, strict=True)]
        fit = opinion.clues.fit(zones, repeated)
        named = opinion.clues.named_by
        name = max(named["url"], named["type"], 0.7 * named["markup"], 0.4 * named["title"])
        own = sum(
            len(piece.text) for piece, zone in zip(pieces, zones, strict=True) if zone == "own" and not piece.href
        )
        listed = sum(
            len(piece.text)
            for piece, zone in zip(pieces, zones, strict=True)
            if zone == "card" or (zone == "own" and piece.href)
        )
        listing = listed / (listed + own + 1)
        if self.wants_lists:
            clues = fit.listed.copy()
            if any(repeated):
                clues[LABEL] = clues[LABEL].clip(min=0.7 * fit.own[LABEL])  # a table's head
            held = self.probe.held(clues)
            share = self.probe.share(held)
            return Merit(held, share, share + 0.1 * name)
        held = self.probe.held(fit.own)
        share = self.probe.share(held)
        return Merit(held, share, share + 0.25 * name - 0.6 * listing**2)
