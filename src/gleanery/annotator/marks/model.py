"""Marks as plain data. They are all the state that the annotator has, so undoing is going back to earlier marks."""

from collections.abc import Iterator
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from gleanery.schema import FieldType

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
    clicked: tuple[Spot, ...] = ()
    excluded: tuple[Spot, ...] = ()
    part: str | None = None
    """The piece of the first clicked node's text that is the value, if not all of it is."""
    saved_as: str | None = None
    """Its dotted path in the saved schema, where its hints and its rule come from."""
    saved_rule: Literal["keep", "pin", "drop"] = "keep"
    imported_rule: str | None = None
    """A rule in JSON that came with an exported page, and stands in place of the saved one."""

    @property
    def spots(self) -> tuple[Spot, ...]:
        return self.clicked + self.excluded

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
