"""What one page, by itself, says about being a target."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gleanery.explore.classifier import model_for, sigmoid
from gleanery.explore.emptiness import Emptiness, emptiness_of
from gleanery.explore.fit import LABEL, Clues, SchemaProbe, Vector
from gleanery.explore.portrait import portrait_of
from gleanery.explore.sketch import Sketch, Zone, sketch_of
from gleanery.page import Page
from gleanery.schema import Schema

LEAST_FIT = 0.25

_STATES_FIELDS = 0.6
_FIT_OF_A_LIST = 0.4


@dataclass(frozen=True)
class Opinion:
    sketch: Sketch
    clues: Clues
    empty: Emptiness | None = None
    probability: float = 0.5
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
        self._model = model_for(schema.name, model)
        # For an unknown kind the classifier has little but the fit, which the score holds already.
        self._trust = 0.0 if self.wants_lists else 0.5 if schema.name in self._model.kinds else 0.2

    def opinion(self, page: Page) -> Opinion:
        sketch = sketch_of(page)
        opinion = Opinion(sketch, self.probe.clues(page, sketch))
        fit = self.merit(opinion).fit
        empty = emptiness_of(page, sketch) if fit < _STATES_FIELDS else None
        if empty and not (empty == "blank" and fit >= LEAST_FIT):  # its scripts may hold the record
            return replace(opinion, empty=empty, probability=0.0)
        if self.wants_lists:
            return replace(opinion, probability=sigmoid(10 * (fit - _FIT_OF_A_LIST)))
        signs = self.probe.signs(opinion.clues, sketch)
        return replace(
            opinion, probability=self._model.probability(self.probe.schema.name, portrait_of(page, sketch), signs)
        )

    def merit(self, opinion: Opinion, zones: Sequence[Zone] | None = None) -> Merit:
        """`zones` has one for each piece, where the site's other pages have shown more than the sketch did."""
        pieces, named = opinion.sketch.pieces, opinion.clues.named_by
        zones = zones or [piece.zone for piece in pieces]
        repeated = [
            zone == "card" or (zone == "own" and piece.repeated) for piece, zone in zip(pieces, zones, strict=True)
        ]
        fit = opinion.clues.fit(zones, repeated)
        name = max(named["url"], named["type"], 0.7 * named["markup"], 0.4 * named["title"])
        if self.wants_lists:
            clues = fit.listed
            if any(repeated):
                clues[LABEL] = clues[LABEL].clip(min=0.7 * fit.own[LABEL])  # a table's head
            held = self.probe.held(clues)
            share = self.probe.share(held) if any(repeated) or held.any() else 0.0
            return Merit(held, share, share + 0.1 * name)
        said = listed = 0
        for piece, zone in zip(pieces, zones, strict=True):
            if zone == "own" and not piece.href:
                said += len(piece.text)
            elif zone != "chrome":
                listed += len(piece.text)
        held = self.probe.held(fit.own)
        share, listing = self.probe.share(held), listed / (listed + said + 1)
        return Merit(held, share, share + 0.25 * name - 0.6 * listing**2 + self._trust * (opinion.probability - 0.5))
