"""What a site's stages were last given, and so which of them must run again.

| Stage | Key | It runs again when these change |
|---|---|---|
| survey | `surveyed_with` | the start URL, the schema's name and shape, `like`, `list_only` |
| learn | `learned_with` | the schema, the examples, the model |
| learn a followed path | `linked_with` | what `learn` was given, and how many of the path's pages there are |
| classify | `judged_with` | the recipe's page patterns |
| order the queue | `placed_with` | the run, the crawl's options, the page patterns |
| history's baseline | `noted_with` | the recipe's rules, unless a repair changed them |

Each key holds a digest from `pipeline.process.inputs`. The state is frozen: a transition returns the next one, and
`Site.save_state` makes it current in the transaction that stores the stage's results.
"""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict

_SURVEYED_AGAIN = "surveyed again"  # equals no digest


class Gap(BaseModel):
    """Records that a run has missed, or may have: which, why, and what to do."""

    text: str
    is_certain: bool = True


class SiteState(BaseModel):
    model_config = ConfigDict(frozen=True)

    landed_at: str | None = None
    surveyed_with: str | None = None
    learned_with: str | None = None
    linked_with: dict[str, str] = {}
    judged_with: str | None = None
    placed_with: str | None = None
    noted_with: str | None = None
    is_indexed: bool = True
    """The setting `index` as it was last applied. A search, which reads no settings, goes by this."""
    sample: list[int] = []
    guide: dict[str, Any] = {}
    rendering: dict[str, Any] = {}
    vanished_in: int | None = None
    """The run in which most targets vanished at once. The next one has to confirm it."""
    held_links: dict[str, str] = {}
    """For each followed path, what is held back behind it."""
    audited_run: int | None = None
    gaps: list[Gap] = []
    """What that run's audit found."""
    posted: tuple[int, int] | None = None
    """The last change and the last version of the recipe that the webhook has a message for."""
    posted_hits: list[int] = []
    """The pages that the webhook's search found then."""
    posted_trouble: list[str] = []

    @property
    def has_history(self) -> bool:
        return self.noted_with is not None

    def landed(self, url: str | None) -> Self:
        """The start URL has led to this one, after redirects."""
        return self._with(landed_at=url)

    def surveyed(self, inputs: str | None, sample: list[int], guide: dict[str, Any]) -> Self:
        """Other pages may be targets now, so pages are classified again and the history takes a new baseline.

        A survey that was cut short has no `inputs`, and runs again.
        """
        noted_with = _SURVEYED_AGAIN if self.has_history else None
        return self._with(surveyed_with=inputs, sample=sample, guide=guide, judged_with=None, noted_with=noted_with)

    def survey_kept(self, inputs: str) -> Self:
        """The survey that was made stands for these inputs too."""
        return self._with(surveyed_with=inputs)

    def sampled(self, keys: list[int]) -> Self:
        """These pages are learned from too, from now on."""
        return self._with(sample=list(dict.fromkeys([*self.sample, *keys])))

    def learned(self, inputs: str | None) -> Self:
        """With no `inputs`, the rules are learned again."""
        return self._with(learned_with=inputs)

    def learned_link(self, path: str, inputs: str) -> Self:
        return self._with(linked_with=self.linked_with | {path: inputs})

    def classified(self, patterns: str) -> Self:
        return self._with(judged_with=patterns)

    def learned_patterns(self, patterns: str, guide: dict[str, Any]) -> Self:
        """The crawl learned these from the pages' kinds, so no page needs classifying again."""
        return self._with(judged_with=patterns, guide=guide)

    def ordered_queue(self, inputs: str) -> Self:
        return self._with(placed_with=inputs)

    def noted(self, rules: str | None) -> Self:
        """The history knows the records as these rules read them."""
        return self._with(noted_with=rules)

    def rules_succeeded(self, former: str, rules: str) -> Self:
        """Gleanery itself has repaired or added rules. What they read differently is a change on the site."""
        return self.noted(rules) if self.noted_with == former else self

    def chose_indexing(self, *, is_indexed: bool) -> Self:
        return self._with(is_indexed=is_indexed)

    def chose_rendering(self, rendering: dict[str, Any]) -> Self:
        return self._with(rendering=rendering)

    def doubted_vanishing(self, run: int | None) -> Self:
        return self._with(vanished_in=run)

    def held_behind(self, path: str, description: str | None) -> Self:
        others = {other: held for other, held in self.held_links.items() if other != path}
        return self._with(held_links=others | ({path: description} if description else {}))

    def audited(self, run: int, gaps: list[Gap]) -> Self:
        return self._with(audited_run=run, gaps=gaps)

    def told_webhook(self, up_to: tuple[int, int] | None, hits: list[int], problems: list[str]) -> Self:
        return self._with(posted=up_to, posted_hits=hits, posted_trouble=problems)

    def _with(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)
