"""What one page, by itself, says about being a target."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gleanery.explore.pages.classifier import model_for
from gleanery.explore.pages.features import portrait_of
from gleanery.explore.pages.schema_fit import Clues, SchemaProbe, Vector
from gleanery.explore.pages.segments import Segment, Segments, Zone, sketch_of
from gleanery.explore.pages.soft_errors import SoftError, emptiness_of
from gleanery.explore.words import kinds_named
from gleanery.ml.weights import sigmoid
from gleanery.page import Page
from gleanery.schema import Schema

MIN_FIT = 0.25

_STATES_FIELDS = 0.6
_SCORE_OF_A_LIST = 0.3


@dataclass(frozen=True)
class PageEvidence:
    sketch: Segments
    clues: Clues
    empty: SoftError | None = None
    probability: float = 0.5
    """Of a target, by the cross-site classifier."""
    of_other_kind: float = 0.0
    """The probability of a kind of record that the schema's name rules out."""


@dataclass(frozen=True)
class PageScore:
    """How a page compares with the other pages of its site."""

    held: Vector
    """For each field, how sure it is that the page holds it."""
    fit: float
    score: float
    named: float
    """How plainly it names the kind of record, or the first of its telling fields."""


class PageScorer:
    def __init__(self, schema: Schema, model: Path | None = None) -> None:
        self.probe = SchemaProbe(schema)
        self.wants_lists = schema.per_page == "many"
        self._model = model_for(schema.name, model)
        self.knows_kind = not self.wants_lists and schema.name in self._model.kinds
        ours = kinds_named(schema.name)
        self._other_kinds = [kind for kind in self._model.kinds if ours and kinds_named(kind) and kind not in ours]
        # Records may stand under several names. Only where no field tells them apart must the name do so.
        self._worth_of_name = 0.12 if self.probe.weights.sum() >= 1 else 0.35
        # For an unknown kind the classifier has little but the fit, which the score holds already.
        self._trust = 0.3 if self.knows_kind else 0.2

    def opinion(self, page: Page) -> PageEvidence:
        sketch = sketch_of(page)
        opinion = PageEvidence(sketch, self.probe.clues(page, sketch))
        merit = self.merit(opinion)
        fit = merit.fit
        empty = emptiness_of(page, sketch) if fit < _STATES_FIELDS else None
        if empty and not (empty == "blank" and fit >= MIN_FIT):  # its scripts may hold the record
            return replace(opinion, empty=empty, probability=0.0)
        if self.wants_lists:
            return replace(opinion, probability=sigmoid(10 * (merit.score - _SCORE_OF_A_LIST)))
        kinds = self._model.kinds_of(portrait_of(page, sketch))
        probability = self._model.probability(self.probe.schema.name, kinds, self.probe.signs(opinion.clues, sketch))
        return replace(opinion, probability=probability, of_other_kind=sum(kinds[kind] for kind in self._other_kinds))

    def can_tell(self, opinion: PageEvidence) -> bool:
        """The last page of a list may have one record, and one record shows no repetition."""
        return not self.wants_lists or any(piece.repeated for piece in opinion.sketch.pieces)

    def merit(self, opinion: PageEvidence, zones: Sequence[Zone] | None = None) -> PageScore:
        """`zones` has one for each piece, where the site's other pages have shown more than the sketch did."""
        pieces, named = opinion.sketch.pieces, opinion.clues.named_by
        zones = zones or [piece.zone for piece in pieces]
        repeated = [
            zone == "card" or (zone == "own" and piece.repeated) for piece, zone in zip(pieces, zones, strict=True)
        ]
        name = max(named["url"], named["type"], 0.7 * named["markup"], 0.4 * named["title"])
        fit = opinion.clues.fit(zones, repeated)
        if not self.wants_lists:
            listing = _listing_share(pieces, zones, [zone == "card" for zone in zones])
            clues, bonus = (
                fit.own,
                self._worth_of_name * name - 0.6 * listing**2 + self._trust * (opinion.probability - 0.5),
            )
        elif any(repeated):
            clues, bonus = fit.listed, 0.1 * name - 0.7 * (1 - _listing_share(pieces, zones, repeated)) ** 2
        else:
            clues, bonus = fit.listed, 0.0 if fit.listed.any() else -1.0  # its scripts may hold the list
        held = self.probe.held(clues)
        share = self.probe.share(held)
        return PageScore(held, share, share + bonus, max(name, self.probe.first_named(clues)))


def _listing_share(pieces: Sequence[Segment], zones: Sequence[Zone], in_list: Sequence[bool]) -> float:
    """How much of the text outside the chrome is cards and links."""
    said = listed = 0
    for piece, zone, is_listed in zip(pieces, zones, in_list, strict=True):
        if zone == "own" and not piece.href and not is_listed:
            said += len(piece.text)
        elif zone != "chrome":
            listed += len(piece.text)
    return listed / (listed + said + 1)
