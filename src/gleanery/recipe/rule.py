"""A rule: where one field sits on a site's pages, and how its text is read."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, ConfigDict

HeldType = Literal["money", "area", "number", "year", "date", "email", "phone", "address", "url", "image", "list"]
Each = Literal["line", "paragraph", "column"]

WHOLE_URL = ".+"
"""The `url` of a rule that gives the page's own address, which is then not decoded."""


class Expectation(BaseModel):
    """What a rule saw while it was learned. A value that is not like that is read again nearby, or left null."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    within: tuple[str, ...] = ()
    """The blocks that the value stood in. Elsewhere it may not be struck out, hidden, a label or another record's."""
    row: str | None = None
    """The start of the XPath, which selects the row of items that it counts along."""
    items: tuple[str, ...] = ()
    """Each of those items: its label with a colon, or its look (`words`, `code`, `number`, `price` or `any`)."""
    words: int | None = None
    """The most words that may stand around a number that has no currency or unit."""
    price: Literal["current", "net"] | None = None
    """The value is the price to pay, with tax unless `net`: no former price, saving or charge."""
    alone: bool = False
    """No other amount stood by the price, so a lower one that appears there is a reduced price."""
    language: str | None = None
    """What the pages declared. On a page that declares another, numbers and dates are read in that one."""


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
    holds: HeldType | None = None
    """For a field of text or numbers: only the part of the text that is a value of this type is read.

    With `list`, all the items are read, as for a field with `many`, and joined.
    """
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    currency: str | None = None
    unit: str | None = None
    """The unit of a bare number, where only the label states it."""
    expect: Expectation | None = None
    confidence: float | None = None
    pinned: bool = False
    """Relearning leaves the rule alone. A rule that a person wrote or edited counts as pinned."""
    span: int = 1
    """For a nested record: how many siblings, from each selected node on, make up one record."""
    each: Each | None = None
    """For a nested record: the selected node holds several, one in each of these parts."""
    also: bool = False
    """For an alternative rule of records: it is no other layout, but a further list on the same pages."""
    fields: dict[str, Rule] = {}
    alternatives: tuple[Rule, ...] = ()
    """Tried in turn where this rule finds nothing: the site's other layouts."""

    @property
    def is_blank(self) -> bool:
        return not (self.xpath or self.data or self.url or self.alternatives or self.fields)
