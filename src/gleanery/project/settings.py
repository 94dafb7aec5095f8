"""All that a user can set for a site, in gleanery.yaml, on the command line or through the API."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from pydantic import NonNegativeInt, field_validator, model_validator

from gleanery.crawl import CrawlSettings
from gleanery.crawl.settings import SECRET_REFERENCE
from gleanery.errors import InputError
from gleanery.explore.options import CrawlOptions
from gleanery.project.schedule import next_time


class Settings(CrawlSettings, CrawlOptions):
    """How a site is crawled, where the crawl goes, and what learning is given."""

    examples: Path | None = None
    model: Path | None = None
    """A folder that `train` wrote."""
    sitemaps: bool = True
    trust_sitemap_dates: bool = False
    """Whether a revisit passes over most targets whose date in the sitemap is what it was."""
    keep_versions: NonNegativeInt = 2
    """How many former contents of each target page are kept."""
    index: bool = True
    """Whether the site's pages are in the search index."""
    fetch_on_view: bool = True
    """Whether the web app fetches what a shown page lacks: stylesheets, images, and pages behind marked links."""
    schedule: str | None = None
    webhook: str | None = None
    webhook_search: str | None = None
    """Only the changes to records that this search finds are posted."""

    @field_validator("schedule")
    @classmethod
    def _schedule_has_a_next_time(cls, schedule: str | None) -> str | None:
        if schedule is not None:
            next_time(schedule, datetime.now(UTC))
        return schedule

    @model_validator(mode="after")
    def _webhook_can_search(self) -> Self:
        if self.webhook_search and not self.index:
            raise ValueError('"webhook_search" needs the search index, which "index: false" turns off')
        return self

    @property
    def has_credentials(self) -> bool:
        return bool(self.basic_auth or self.login_fields) or any(map(SECRET_REFERENCE.search, self.headers.values()))

    def paths(self) -> dict[str, Path]:
        return {name: value for name, value in self if isinstance(value, Path)}

    def over(self, general: "Settings") -> "Settings":
        """Return these settings, with the general ones for what is not set here.

        Limits and headers merge name by name.
        """
        both = general.model_dump(exclude_unset=True)
        for name, value in self.model_dump(exclude_unset=True).items():
            both[name] = both.get(name, {}) | value if name in ("limits", "headers") else value
        return Settings(**both)


SettingsSource = Settings | Mapping[str, Any] | None


def as_settings(given: SettingsSource) -> Settings:
    if not isinstance(given, Settings | Mapping | None):
        raise InputError(f"settings must be Settings or a dict, not {type(given).__name__}.")
    if isinstance(given, Settings):
        return given
    return Settings(**{str(key): value for key, value in (given or {}).items()})
