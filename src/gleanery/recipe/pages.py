"""The part of a recipe that tells a site's pages apart by their addresses."""

from pydantic import BaseModel, ConfigDict


class PagePatterns(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    targets: tuple[str, ...] = ()
