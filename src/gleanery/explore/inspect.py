"""What can be said of single pages, with nothing known of their sites."""

from dataclasses import asdict, dataclass
from math import sqrt
from pathlib import Path
from typing import Any

from gleanery.explore.pages.classifier import model_for
from gleanery.explore.pages.features import features_of
from gleanery.explore.pages.schema_fit import SchemaProbe
from gleanery.explore.pages.segments import Segments, segments_of
from gleanery.explore.pages.soft_errors import SoftError, emptiness_of
from gleanery.learn.learner import learn_recipe
from gleanery.learn.trials import run_trial
from gleanery.page import Page
from gleanery.page.content import main_content
from gleanery.page.paging import next_page
from gleanery.schema import Schema

_SOME_FIELDS, _MOST_FIELDS = 0.25, 0.6


@dataclass(frozen=True)
class Inspection:
    source: str | None
    url: str | None
    title: str
    main_text: str
    main_html: str
    next_page: str | None
    empty: SoftError | None
    target: bool | None = None
    probability: float | None = None

    def as_dict(self) -> dict[str, Any]:
        """`target` and `probability` are there only if there was a schema."""
        return {
            key: value
            for key, value in asdict(self).items()
            if value is not None or key not in ("target", "probability")
        }


class Inspector:
    """With a schema it also says whether a page is a target."""

    def __init__(self, schema: Schema | None = None, model: Path | None = None) -> None:
        self._schema, self._model = schema, model
        self._probe = SchemaProbe(schema) if schema else None
        self._classifier = model_for(schema.name if schema else "", model if schema else None)

    def __reduce__(self) -> tuple[object, ...]:
        """Another process loads the models for itself."""
        return Inspector, (self._schema, self._model)

    def inspect(self, page: Page) -> Inspection:
        content = main_content(page, self._model)
        facts = (page.source, page.url, page.title, content.text, content.html, next_page(page))
        segments = segments_of(page)
        empty = emptiness_of(page, segments)
        if not self._probe:
            return Inspection(*facts, empty)
        signs = self._probe.signs(self._probe.clues(page, segments), segments)
        # A record may be called "Sign in", or stand only in the page's scripts.
        if empty and signs[0] < (_SOME_FIELDS if empty == "blank" else _MOST_FIELDS):
            return Inspection(*facts, empty, False, 0.0)
        probability = self._probability(page, segments, self._probe.schema, signs)
        return Inspection(*facts, None, probability >= 0.5, round(probability, 3))

    def _probability(self, page: Page, segments: Segments, schema: Schema, signs: list[float]) -> float:
        if schema.per_page == "many":
            trial = run_trial(learn_recipe([page], schema, model=self._model), [page])
            return sqrt(trial.listing * trial.completeness)
        kinds = self._classifier.kinds_of(features_of(page, segments))
        return self._classifier.probability(schema.name, kinds, signs)
