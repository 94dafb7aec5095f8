"""What the user wants: a schema and its fields."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, ConfigDict

FieldType = Literal[
    "text", "address", "email", "phone", "url", "image",
    "integer", "number", "year", "boolean", "money", "area", "date", "time", "duration",
]  # fmt: skip


class Field(BaseModel):
    """One field. With `fields` it is a nested record, and its `type` means nothing."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    type: FieldType = "text"
    many: bool = False
    required: bool = False
    description: str = ""
    labels: tuple[str, ...] = ()
    unlike: tuple[str, ...] = ()
    """Labels of things that resemble this field and are not it."""
    examples: tuple[str, ...] = ()
    pattern: str | None = None
    choices: dict[str, tuple[str, ...]] = {}
    """Each choice with its other wordings."""
    months_of: str | None = None
    """The sibling money field that a value given in months is a multiple of."""
    follow: bool = False
    download: bool = False
    """The file at the address is saved."""
    on_link: bool = False
    fields: dict[str, Field] = {}
    key: tuple[str, ...] = ()
    table: str | None = None
    link_table: str | None = None


class Duplicates(BaseModel):
    """When two records are likely the same thing. Each field has `same`, `similar`, or a tolerance: `1`, `2%`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    match: dict[str, str]
    """Both records must state these."""
    if_stated: dict[str, str] = {}
    """Compared only where both records state them."""


class Schema(BaseModel):
    """A kind of record."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    description: str = ""
    per_page: Literal["one", "many"] | None = None
    """By default each site's recipe says whether its pages show one record or list many."""
    key: tuple[str, ...] = ()
    fields: dict[str, Field]
    duplicates: Duplicates | None = None

    def followed(self) -> dict[str, Schema]:
        """For each `follow` field, by its dotted path, what the page behind it may supply."""
        return dict(_followed(self.name, self.description, self.fields, ""))


def _followed(name: str, description: str, fields: dict[str, Field], prefix: str) -> Iterator[tuple[str, Schema]]:
    for field in fields.values():
        if field.follow:
            # The page that links to this one may already have given a required value.
            others = {
                other.name: other.model_copy(update={"required": False})
                for other in fields.values()
                if not other.follow and not other.on_link
            }
            yield prefix + field.name, Schema(name=name, description=description, fields=others)
        yield from _followed(field.table or field.name, field.description, field.fields, f"{prefix}{field.name}.")
