"""A rule: where one field sits on a site's pages, and how its text is read."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, ConfigDict


class Rule(BaseModel):
    """The keys apply in the order in which they stand here. With no `xpath`, `data` or `url` the rule is a blank."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    xpath: str | None = None
    """Selects the value's nodes. `$label` stands for the label. Within a nested record it is relative."""
    data: str | None = None
    """A path into the page's embedded data, such as `json-ld/Product/offers/price` or `script/item/year`."""
    url: str | None = None
    """A regular expression over the page's address; its first group is the value."""
    label: str | None = None
    picture: bool = False
    """The node is an `img`, and the value is its address, wherever a lazy loader keeps it."""
    omit: str | None = None
    """A tag whose elements are no part of the node's text, as `sup` is where it holds footnote marks."""
    joined: bool = False
    """All the nodes together are one value, as the paragraphs under a heading are."""
    side: Literal["after", "before"] | None = None
    """The label is part of the node's own text, and the value stands on this side of it."""
    delimiter: str | tuple[str, ...] | None = None
    position: int | None = None
    """Which of the delimited parts is the value: 1 is the first, -1 the last."""
    pattern: str | None = None
    """A regular expression; its first group, or else its match, is the value."""
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    currency: str | None = None
    unit: str | None = None
    """The unit of a bare number, where only the label states it."""
    confidence: float | None = None
    pinned: bool = False
    """Relearning leaves the rule alone. A rule that a person wrote or edited counts as pinned."""
    span: int = 1
    """For a nested record: how many siblings, from each selected node on, make up one record."""
    fields: dict[str, Rule] = {}
    alternatives: tuple[Rule, ...] = ()
    """Tried in turn where this rule finds nothing: the site's other layouts."""

    @property
    def is_blank(self) -> bool:
        return not (self.xpath or self.data or self.url or self.alternatives or self.fields)
