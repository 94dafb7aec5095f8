"""What a search gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gleanery.search.snippets import Marked, Span


@dataclass(frozen=True)
class Hit:
    """A page that was found. A mark is the start and the end of a match, counted in characters."""

    url: str
    title: str
    snippet: str
    score: float
    site: str
    title_marks: tuple[Span, ...]
    snippet_marks: tuple[Span, ...]
    shares: dict[str, float]
    """What each part of the ranking adds to the score."""
    records: Sequence[dict[str, Any]]
    """Where the query filters or sorts: the typed values of the page's records that pass."""

    @property
    def snippet_html(self) -> str:
        """Escaped, with each match in a `<mark>`."""
        return Marked(self.snippet, self.snippet_marks).html()

    def as_dict(self, *, exact: bool = False) -> dict[str, Any]:
        """Give the JSON form, for `json.dumps`. With `exact`, amounts stay `Decimal`s."""
        form = vars(self) | {"snippet_html": self.snippet_html}
        if exact or not self.records:
            return form
        from gleanery.values.json import without_decimals  # slow to import

        return form | {"records": without_decimals(self.records)}


@dataclass(frozen=True)
class SearchResults:
    """`total` counts all the pages that match, also those beyond the limit."""

    hits: list[Hit]
    total: int
    fields: tuple[str, ...]
    """Those that the query filters or sorts by, in lower case."""
    unindexed_sites: tuple[str, ...] = ()
    """The sites that were not searched, since their setting `index` is off."""

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.hits)

    def __len__(self) -> int:
        return len(self.hits)
