"""What is remembered about a site's pages from one run to the next."""

from typing import Any, Literal
from zlib import crc32

from pydantic import BaseModel, ConfigDict, ValidationError

from gleanery.errors import GleaneryError
from gleanery.explore.urls.classifier import Role
from gleanery.explore.urls.languages import language_marks
from gleanery.explore.urls.patterns import ParsedUrl
from gleanery.explore.urls.scope import is_under
from gleanery.recipe.pages import PagePatterns

GroupVerdict = Literal["target", "lead", "other", "empty"]


class PageGroup(BaseModel):
    """The sampled pages of one template."""

    model_config = ConfigDict(frozen=True)

    verdict: GroupVerdict
    pages: int
    patterns: tuple[str, ...]
    examples: tuple[str, ...]
    fit: float
    """The expected share of a record's values that the learner reads right there; 0 if it was not asked."""
    fields: tuple[str, ...] = ()
    """The fields that it reads."""
    is_list: bool = False
    note: str = ""

    @property
    def is_target(self) -> bool:
        return self.verdict == "target"


class SurveyState(BaseModel):
    format: Literal[1] = 1
    groups: list[PageGroup] = []
    templates: list[dict[int, float]] = []
    """One for each group."""
    weights: dict[int, float] = {}
    chrome: list[int] = []
    """Hashes of the site's boilerplate texts, under the name that the stored format has. They outlast a redesign."""
    found: dict[str, float] = {}
    """What was read on the best group, which the pages of a new template are measured against."""
    scope: tuple[str, ...] = ()
    """The folder of the start URL, if only pages under it are targets."""
    translations: tuple[str, ...] = ()
    """What marks the URLs of pages that repeat the others in another language, as the folder `en` or `lang=en`."""
    runner_up: PageGroup | None = None
    """The likeliest group that was not taken."""
    doubts: tuple[str, ...] = ()
    """Why other pages may be meant."""
    admits_layouts: bool = True
    """False where the user has pointed at the wanted pages: then a good fit is not enough."""
    roles: dict[str, Role] = {}
    """The URLs that the patterns were learned from."""
    learned: PagePatterns = PagePatterns()
    """The patterns as learned. What a recipe has beyond these, a person wrote."""
    list_only: bool = False

    def covers(self, address: ParsedUrl) -> bool:
        """Whether it is in the part of the site that the records come from."""
        return is_under(address, self.scope) and not is_translation(address, self.translations)


def is_translation(address: ParsedUrl, marks: tuple[str, ...]) -> bool:
    return bool(marks) and not language_marks(address).keys().isdisjoint(marks)


def text_hash(text: str) -> int:
    return crc32(text.encode())


def read_survey_state(data: dict[str, Any] | None) -> SurveyState:
    try:
        return SurveyState.model_validate(data or {})
    except ValidationError:
        raise GleaneryError("This site's survey was stored by a newer Gleanery. Upgrade to go on with it.") from None
