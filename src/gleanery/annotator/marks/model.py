"""Marks as plain data. They are all the state that the annotator has, so undoing is going back to earlier marks."""

from collections.abc import Iterator
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from gleanery import schema
from gleanery.schema import FieldType
from gleanery.schema.patterns import pattern_mistake

ROOT = 0
"""The id of the mark that stands for the schema's own record."""

_MAX_ITEMS = 500


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)


class Spot(_Data):
    """One node of one page."""

    page: str
    """The page's address."""
    path: str
    """Such as `/html[1]/body[1]/p[2]`, or with `/text()[1]` for loose text."""
    link: int | None = None
    """If the page is behind a followed link, the id of that link's mark."""


class Cut(_Data):
    """Which piece of a node's text is the value, in the keys of a rule. With none of them, all of it is."""

    delimiter: str | tuple[str, ...] | None = None
    position: int | None = None
    pattern: str | None = None
    link: int | None = None
    """The kind of page that it is for, as in a spot."""

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        if mistake := "the first position is 1" if self.position == 0 else pattern_mistake(self.pattern or ""):
            raise ValueError(mistake)
        return self


class ImportedRule(_Data):
    """A rule that came with an exported page, and stands in place of the saved one."""

    link: int | None
    """The kind of page that it is for, as in a spot. 0 stands for the own pages of listed records."""
    rule: str
    """In JSON."""


class Mark(_Data):
    """A field, or a node: a record with marks of its own."""

    id: int
    """The schema has its fields in the order of their ids."""
    parent: int | None = None
    """The node that it belongs to. Only the mark with the id 0, the schema's own record, has none."""
    name: str
    kind: Literal["field", "node"] = "field"
    many: bool = False
    type: FieldType | None = None
    """Left out, it is guessed at the first click."""
    key: bool = False
    follow: bool = False
    on_link: bool = False
    table: str | None = None
    link_table: str | None = None
    months_of: int | None = None
    """For money that is given in months: the id of the mark that it is a multiple of."""
    clicked: tuple[Spot, ...] = ()
    excluded: tuple[Spot, ...] = ()
    part: str | None = None
    """The piece of the first clicked node's text that is the value, if not all of it is."""
    cut: Cut | None = None
    """The answer to a question about its text."""
    locator: str | None = None
    """The answer to a question about its place: the rule to take, if it agrees with the clicks."""
    saved_as: str | None = None
    """Its dotted path in the saved schema, where its hints and its rule come from."""
    saved_rule: Literal["keep", "pin", "drop"] = "keep"
    imported_rules: tuple[ImportedRule, ...] = ()
    imported_field: schema.Field | None = None
    """For a mark that came with an exported page: its hints, such as labels and choices."""

    @property
    def spots(self) -> tuple[Spot, ...]:
        return self.clicked + self.excluded

    @property
    def is_marked(self) -> bool:
        return bool(self.spots or self.imported_rules)

    def on_kind(self, link: int | None) -> "Mark":
        """With only what was clicked and answered on one kind of page."""
        clicked, excluded = (
            tuple(spot for spot in some if spot.link == link) for some in (self.clicked, self.excluded)
        )
        return self.but(
            clicked=clicked, excluded=excluded, cut=self.cut if self.cut and self.cut.link == link else None
        )

    def imported_rule(self, link: int | None) -> str | None:
        return next((one.rule for one in self.imported_rules if one.link == link), None)

    def cleared(self, link: int | None) -> "Mark":
        """Without what was clicked, answered or imported for one kind of page."""
        clicked, excluded = (
            tuple(spot for spot in some if spot.link != link) for some in (self.clicked, self.excluded)
        )
        imported = tuple(one for one in self.imported_rules if one.link != link)
        cut = self.cut if self.cut and self.cut.link != link else None
        return self.with_clicks(clicked).but(excluded=excluded, imported_rules=imported, cut=cut)

    def with_clicks(self, clicked: tuple[Spot, ...]) -> "Mark":
        """What was said about the first click goes with that click."""
        if self.clicked and clicked[:1] != self.clicked[:1]:
            return self.but(clicked=clicked, part=None, cut=None, locator=None)
        return self.but(clicked=clicked)

    def but(self, **changes: Any) -> "Mark":
        return self.model_copy(update=changes)


class Marks(_Data):
    """All that is marked on a site."""

    marks: tuple[Mark, ...] = Field(max_length=_MAX_ITEMS)
    pages: tuple[str, ...] = Field(max_length=_MAX_ITEMS)
    """The addresses of the sample."""
    based_on: str = ""
    """A digest of the saved schema, so that a change made elsewhere is not overwritten."""

    @model_validator(mode="after")
    def _form_one_tree(self) -> Self:
        roots = [(mark.id, mark.kind) for mark in self.marks if mark.parent is None]
        if roots != [(ROOT, "node")] or len({mark.id for mark in self.marks}) < len(self.marks):
            raise ValueError("each mark needs an id of its own, and only the node with the id 0 may lack a parent")
        if sum(1 for _ in self.under(self.root)) < len(self.marks) - 1:
            raise ValueError("the parent of each mark must be a node that leads up to the mark with the id 0")
        links = {None, *(mark.id for mark in self.marks if mark.follow and mark.parent is not None)}
        if any(spot.link not in links for mark in self.marks for spot in mark.spots):
            raise ValueError("the link of a spot must be the id of a mark that is followed")
        return self

    @property
    def root(self) -> Mark:
        return self[ROOT]

    def __getitem__(self, id: int) -> Mark:
        return {mark.id: mark for mark in self.marks}[id]

    def children(self, node: Mark) -> list[Mark]:
        found = (mark for mark in self.marks if mark.parent == node.id and node.kind == "node")
        return sorted(found, key=lambda mark: mark.id)

    def under(self, node: Mark) -> Iterator[Mark]:
        """Each parent before its children."""
        for child in self.children(node):
            yield child
            yield from self.under(child)

    def parent_of(self, mark: Mark) -> Mark:
        return self[mark.parent or ROOT]

    def dotted(self, mark: Mark) -> str:
        return f"{self.dotted(self[mark.parent])}.{mark.name}" if mark.parent else mark.name

    def new_id(self) -> int:
        return max(mark.id for mark in self.marks) + 1

    def having(self, *changed: Mark) -> "Marks":
        """With these marks added, or in place of those with their ids."""
        by_id = {mark.id: mark for mark in (*self.marks, *changed)}
        return self.model_copy(update={"marks": tuple(by_id.values())})
