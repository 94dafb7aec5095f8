"""What can be said of single pages, with nothing known of their sites."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from gleanery.explore.pages.score import PageScorer
from gleanery.explore.pages.segments import sketch_of
from gleanery.explore.pages.soft_errors import SoftError, emptiness_of
from gleanery.page import Page
from gleanery.page.content import main_content
from gleanery.page.paging import next_page
from gleanery.schema import Schema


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
        self._judge = PageScorer(schema, model) if schema else None

    def __reduce__(self) -> tuple[object, ...]:
        """Another process loads the models for itself."""
        return Inspector, (self._schema, self._model)

    def inspect(self, page: Page) -> Inspection:
        content = main_content(page, self._model)
        facts = (page.source, page.url, page.title, content.text, content.html, next_page(page))
        if not self._judge:
            return Inspection(*facts, emptiness_of(page, sketch_of(page)))
        opinion = self._judge.opinion(page)
        return Inspection(*facts, opinion.empty, opinion.probability >= 0.5, round(opinion.probability, 3))
