"""What the user says about where to go."""

import re
from functools import cached_property
from urllib.parse import unquote

from pydantic import BaseModel, ConfigDict, NonNegativeInt

from gleanery.explore.urls.patterns import loose_matcher


class CrawlOptions(BaseModel):
    """A pattern here matches any part of a URL, and its `*` stands for anything."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    like: tuple[str, ...] = ()
    """Pages of the wanted kind."""
    include: tuple[str, ...] = ()
    """If given, nothing else is fetched but the start and `like` pages."""
    exclude: tuple[str, ...] = ()
    depth: NonNegativeInt | None = None
    """The most links between a start page and a fetched one."""
    list_only: bool | None = None
    """Take only the start page's list. By default that is so if it is a filtered list of targets."""

    def refusal(self, url: str, depth: int) -> str | None:
        """Why the user doesn't want this address."""
        if self.depth is not None and depth > self.depth:
            return "too_deep"
        if self.exclude and self._excluded.search(unquote(url)):
            return "excluded"
        if self.include and not self._included.search(unquote(url)):
            return "not_included"
        return None

    @cached_property
    def _included(self) -> re.Pattern[str]:
        return loose_matcher(self.include)

    @cached_property
    def _excluded(self) -> re.Pattern[str]:
        return loose_matcher(self.exclude)
