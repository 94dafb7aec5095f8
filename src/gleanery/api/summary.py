"""What a harvest came to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gleanery.explore.state import read_survey_state
from gleanery.explore.survey.report import describe_site, describe_sources
from gleanery.project.site import Site
from gleanery.project.status import SiteStatus, status_of, tables_of
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.record import Record
from gleanery.schema import Field
from gleanery.schema.layout import PAGE
from gleanery.store.history.changes import count_changes
from gleanery.store.runs import last_run

_SAMPLES = 3


@dataclass(frozen=True)
class FieldSummary:
    """`name` is dotted for a nested field. A rule that a person wrote has no `confidence`."""

    name: str
    fill_rate: float
    confidence: float | None
    has_rule: bool


@dataclass(frozen=True)
class SiteSummary(SiteStatus):
    fields: list[FieldSummary]
    samples: Sequence[Record]
    recipe: Path | None
    list_only: bool
    page_groups: list[str]
    """With `learn_only`: what the survey made of the site's pages, as lines of text."""
    sources: list[str]
    """Which pages the records come from, and which other pages were likely, as lines of text."""
    notices: list[str]
    changes: dict[str, int]
    """How many records the latest run found `new`, `changed`, `moved` and `gone`."""


@dataclass(frozen=True)
class Summary:
    project: Path
    sites: list[SiteSummary]

    @property
    def records(self) -> int:
        return sum(site.records for site in self.sites)

    @property
    def is_incomplete(self) -> bool:
        return any(site.verdict == "incomplete" for site in self.sites)

    @property
    def needs_attention(self) -> bool:
        return any(site.attention for site in self.sites)

    @property
    def errors(self) -> list[str]:
        return [site.error for site in self.sites if site.error]


def summary_of(site: Site, *, learn_only: bool = False) -> SiteSummary:
    recipe = site.recipe
    with site.database.snapshot() as connection:
        status, tables = status_of(connection, site), tables_of(connection, site)
        changes = count_changes(connection, site.id, run.started_at) if (run := last_run(connection, site.id)) else {}
        fill_rates = tables.fill_rates(connection, site.name) if tables else {}
        samples = tables.reader(connection, site.name).first_records(_SAMPLES) if tables else []
    fields = [
        FieldSummary(name, fill_rates.get(name, 0.0), None if rule.pinned else rule.confidence, not rule.is_blank)
        for name, rule in (_rules(recipe, recipe.schema.fields, recipe.fields) if recipe else ())
    ]
    if recipe and not status.records and not status.error:
        error = (
            f'{site.name}: no records. {status.targets} pages look like the schema "{recipe.schema.name}", but the '
            "recipe reads no record from them. Show the values of one page with --examples, or name one with --like."
        )
        status = replace(status, state="failed", error=error, verdict="incomplete")
    return SiteSummary(
        **vars(status),
        fields=fields,
        samples=samples,
        recipe=site.project.recipe_path(site.name) if recipe else None,
        list_only=read_survey_state(site.state.guide).list_only or bool(site.settings.list_only),
        page_groups=list(describe_site(site.state.guide, recipe.pages).lines()) if recipe and learn_only else [],
        sources=describe_sources(site.state.guide, recipe) if recipe else [],
        notices=site.notices,
        changes=changes,
    )


def _rules(
    recipe: Recipe, fields: dict[str, Field], rules: dict[str, Rule], within: str = ""
) -> Iterator[tuple[str, Rule]]:
    """Each plain field with its rule: that on its own page, or else that on a followed one."""
    rules = dict(rules)
    for link in fields if within else (*fields, PAGE):
        for name, rule in recipe.linked.get(within + link, {}).items():
            if rules.get(name, Rule()).is_blank:
                rules[name] = rule
    for name, field in fields.items():
        rule = rules.get(name, Rule())
        if field.fields:
            yield from _rules(recipe, field.fields, rule.fields, f"{within}{name}.")
        else:
            yield within + name, rule
