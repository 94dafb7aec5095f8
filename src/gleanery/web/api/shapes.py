"""What the API's models and parameters have in common."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import Query, Response
from pydantic import BaseModel, ConfigDict, model_validator

from gleanery.store.records.cells import storable
from gleanery.values import json

Offset = Annotated[int, Query(ge=0, le=10**12, description="How many to skip.")]
Limit = Annotated[int, Query(ge=1, le=1000, description="The most to give.")]
OnSite = Annotated[str | None, Query(description="Only what this site shows.")]
Words = Annotated[str, Query(max_length=500, description="Words that stand somewhere in a record's values.")]


class Body(BaseModel):
    """What a caller sends. A mistyped key is refused, since it would otherwise do nothing, silently."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _is_text(cls, given: Any) -> Any:
        if isinstance(given, dict) and not _is_storable(given):
            raise ValueError("it holds a zero byte, or half of a character")
        return given


class Answer(BaseModel):
    model_config = ConfigDict(
        from_attributes=True,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
    )


def exactly(answer: Answer) -> Response:
    """For records. Pydantic would write an exact amount as a string, unlike every other JSON of Gleanery's."""
    return Response(json.dumps(_with_times_as_text(answer.model_dump())), media_type="application/json")


def _with_times_as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_times_as_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_with_times_as_text, value))
    return value.isoformat().replace("+00:00", "Z") if isinstance(value, datetime) else value


def _is_storable(value: Any) -> bool:
    if isinstance(value, dict | list):
        return all(map(_is_storable, [*value, *value.values()] if isinstance(value, dict) else value))
    return not isinstance(value, str) or storable(value) == value


class Effect(Answer):
    """What a change would do to the stored records, in sentences."""

    losses: list[str]
    others: list[str]


class Consent(Body):
    losses: list[str] = []
    """Those of the preview that are agreed to."""
