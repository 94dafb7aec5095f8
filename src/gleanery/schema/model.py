"""What the user wants: a schema and its fields."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, ConfigDict

FieldType = Literal[
    "text", "address", "email", "phone", "url", "image",
    "integer", "number", "year", "boolean", "money", "area", "date", "duration",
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
    on_link: bool = False
    fields: dict[str, Field] = {}
    key: tuple[str, ...] = ()
    table: str | None = None
    link_table: str | None = None


class Schema(BaseModel):
    """A kind of record."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    description: str = ""
    per_page: Literal["one", "many"] = "one"
    key: tuple[str, ...] = ()
    fields: dict[str, Field]
