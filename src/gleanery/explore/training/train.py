"""Retrains the page classifier and the main-content model from a file of labelling rules for each site."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from gleanery.errors import InputError
from gleanery.explore.pages.segments import segments_of
from gleanery.explore.pages.soft_errors import emptiness_of
from gleanery.explore.training.fit import KindedPage, PageReport, train_page_model
from gleanery.explore.urls.patterns import PatternSet, parse_url
from gleanery.files.text import read_text
from gleanery.files.yaml import parse_yaml
from gleanery.page import Page
from gleanery.page.archives.saved import read_pages
from gleanery.page.content.training import ContentReport, LabelledPage, train_content_model
from gleanery.schema import load_schema

_PAGES_OF_A_KIND = 40  # on one site; more of the same template teach nothing


class _SiteRules(BaseModel):
    model_config = ConfigDict(extra="forbid")

    pages: str | list[str]
    kinds: dict[str, str | list[str]] = {}
    content: str | None = None
    not_content: str | None = None


class _Rules(BaseModel):
    model_config = ConfigDict(extra="forbid")

    schemas: list[str] = []
    sites: dict[str, _SiteRules] = Field(min_length=1)


@dataclass(frozen=True)
class TrainingReport:
    """A model that the rules gave no labels for was not trained, and has no report."""

    pages: PageReport | None
    content: ContentReport | None

    def lines(self) -> list[str]:
        lines = []
        if self.pages:
            lines.append(f"Page classifier: {self.pages.pages} pages of {self.pages.sites} sites.")
            lines += [f"  {name}: F1 {f1:.2f} on sites left out" for name, f1 in self.pages.f1.items()]
        if self.content:
            lines.append(f"Main content: {self.content.pages} pages of {self.content.sites} sites.")
            lines += [f"  word F1 {f1:.2f} on sites left out" for f1 in [self.content.f1] if f1 is not None]
        return lines


def train_from_rules(rules_file: Path, folder: Path, folds: int = 5) -> TrainingReport:
    """Save the models in `folder`. Paths in the rules are relative to their file."""
    rules, base = _load_rules(rules_file), rules_file.parent
    schemas = [load_schema(base / name if (base / name).is_file() else name) for name in rules.schemas]
    with_kinds = {name: site for name, site in rules.sites.items() if site.kinds}
    with_content = {name: site for name, site in rules.sites.items() if site.content}
    if not with_kinds and not with_content:
        raise InputError(f"{rules_file}: no site has `kinds` or `content`, so there is nothing to learn.")
    kinds = {kind for site in with_kinds.values() for kind in site.kinds}
    if with_kinds and kinds.isdisjoint(schema.name for schema in schemas):
        raise InputError(f"{rules_file}: none of the kinds ({', '.join(sorted(kinds))}) is named under `schemas`.")
    kinded = (
        KindedPage(name, page, kind)
        for name, site in with_kinds.items()
        for page, kind in _labelled(name, site, base)
        if kind
    )
    contents = (
        LabelledPage(name, page, keep=site.content, drop=site.not_content, kind=kind)
        for name, site in with_content.items()
        for page, kind in _labelled(name, site, base)
    )
    return TrainingReport(
        train_page_model(kinded, schemas, folder, folds) if with_kinds else None,
        train_content_model(contents, folder, folds) if with_content else None,
    )


def _load_rules(path: Path) -> _Rules:
    keys = (root := parse_yaml(read_text(path), str(path))).keys("the rules", _Rules.model_fields)
    sites = keys["sites"].mapping('"sites"') if "sites" in keys else {}
    built = {name: site.build(_SiteRules, f'site "{name}"') for name, site in sites.items()}
    return root.build(_Rules, "the rules", keys, sites=built)


def _labelled(name: str, site: _SiteRules, base: Path) -> Iterator[tuple[Page, str]]:
    """Each page with the first kind that has a rule for it: a URL pattern, or else a CSS selector."""
    rules = {kind: _as_list(written) for kind, written in site.kinds.items()}
    patterns = {kind: PatternSet(rule for rule in rules[kind] if rule.startswith("/")) for kind in rules}
    counts: Counter[str] = Counter()
    for page in read_pages([base / path for path in _as_list(site.pages)]):
        matching = (
            kind
            for kind in rules
            if (page.url and patterns[kind].match(parse_url(page.url)))
            or any(_selects(rule, page, name) for rule in rules[kind] if not rule.startswith("/"))
        )
        kind = next(matching, "")
        if counts[kind] < _PAGES_OF_A_KIND and not emptiness_of(page, segments_of(page)):
            counts[kind] += 1
            yield page, kind
    if unused := [kind for kind in rules if not counts[kind]]:
        raise InputError(
            f'{name}: no page matches the rules for "{unused[0]}". A URL pattern starts with "/", '
            "and needs the pages' addresses: a WARC file, or a urls.json in their folder."
        )


def _selects(selector: str, page: Page, site: str) -> bool:
    try:
        return page.document.select_one(selector) is not None
    except ValueError as error:
        raise InputError(f"{site}: {selector!r} is neither a URL pattern nor a CSS selector: {error}") from None


def _as_list(written: str | list[str]) -> list[str]:
    return [written] if isinstance(written, str) else written
