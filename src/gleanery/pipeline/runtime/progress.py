"""What a harvest tells its caller as it goes."""

from dataclasses import dataclass
from typing import Literal

Stage = Literal["seeding", "surveying", "learning", "crawling", "downloading", "extracting", "indexing", "finished"]


@dataclass(frozen=True)
class Progress:
    """`pages` counts what this stage has handled, and `waiting` what it knows to be left."""

    site: str
    stage: Stage
    pages: int = 0
    waiting: int | None = None
