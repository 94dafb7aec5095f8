"""A site's page groups, for a person to read."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gleanery.explore.state import PageGroup, read_survey_state
from gleanery.explore.survey.groups import FEW, MIN_FOUND, Group, Sampled
from gleanery.explore.urls.languages import as_pattern
from gleanery.explore.urls.patterns import parse_url
from gleanery.page.links import links_of
from gleanery.page.urls import host_of
from gleanery.recipe import Recipe
from gleanery.recipe.pages import PagePatterns
from gleanery.schema import Schema
from gleanery.schema.layout import PAGE

_MAX_GROUPS = 15
_MAX_PATTERNS = 3
_FEW_WORDS = 50
_MAX_LIKELIEST = 3
_MAX_LABELS = 10
_LONGEST_LABEL = 30


@dataclass(frozen=True)
class SiteDescription:
    groups: list[PageGroup]
    precision: float | None
    recall: float | None
    list_only: bool

    def lines(self) -> list[str]:
        """Plain text. It holds addresses from the site, so it is no markup."""
        lines = [f"{'pages':>5}  {'verdict':<7}  {'fit':>4}  addresses"]
        shown = [
            group for at, group in enumerate(self.groups) if at < _MAX_GROUPS or group.verdict in ("target", "empty")
        ]
        for group in shown:
            more = len(group.patterns) - _MAX_PATTERNS
            patterns = "  ".join(group.patterns[:_MAX_PATTERNS]) + (f"  and {more} more" if more > 0 else "")
            lines.append(f"{group.pages:>5}  {group.verdict:<7}  {group.fit:>4.2f}  {patterns}")
            if remark := group.note or (
                f"{'lists' if group.is_list else 'shows'} {', '.join(group.fields)}" if group.fields else ""
            ):
                lines.append(f"{'':22}{remark}")
        if rest := len(self.groups) - len(shown):
            pages = sum(group.pages for group in self.groups) - sum(group.pages for group in shown)
            lines.append(f"{pages:>5}  in {rest} more groups that are no targets")
        if self.precision is not None and self.recall is not None:
            lines.append(
                f"Targets told by their address, on held-out sample pages: "
                f"precision {self.precision:.2f}, recall {self.recall:.2f}."
            )
        if self.list_only:
            lines.append("Only the start page's list is harvested.")
        return lines


def describe_site(memory: dict[str, Any] | None, patterns: PagePatterns) -> SiteDescription:
    remembered = read_survey_state(memory)
    return SiteDescription(remembered.groups, patterns.precision, patterns.recall, remembered.list_only)


def describe_sources(memory: dict[str, Any] | None, recipe: Recipe) -> list[str]:
    """Say which pages the records come from, and which others were likely, with the option that takes those."""
    state, targets = read_survey_state(memory), recipe.pages.targets
    patterns = targets or tuple(p for group in state.groups if group.is_target for p in group.patterns)
    if not patterns:
        return []
    pages = "the lists at" if recipe.is_list else "the pages at"
    more = len(patterns) - _MAX_PATTERNS
    source = f"The records come from {pages} {' '.join(patterns[:_MAX_PATTERNS])}" + f" and {more} more" * (more > 0)
    source += f", under /{'/'.join(state.scope)}/" * bool(state.scope)
    lines = [source + (", each with its own page." if PAGE in recipe.linked else ".")]
    if state.translations:
        marks = " ".join(map(as_pattern, state.translations))
        lines.append(f"The translations under {marks} were left out. To take them too: --whole-site")
    if other := state.runner_up:
        example = other.examples[0]
        option = f"--like {shlex.quote(example)}" if state.covers(parse_url(example)) else "--whole-site"
        lines.append(f"Pages such as {example} also show {', '.join(other.fields)}. To take those: {option}")
    return lines


def why_no_records(site: str, schema: Schema, groups: list[Group], dead: int) -> str:
    pages = [page for group in groups for page in group.pages]
    if not pages:
        return f"{site}: no records. None of the {dead} addresses tried gave a page."
    read = {page.url for page in pages}
    links = [link for page in pages if len(pages) <= FEW for link in links_of(page.reread())]
    unread = [link for link in links if host_of(link.url) == host_of(pages[0].url) and link.url not in read]
    if 2 * sum(link.nofollow for link in unread) > len(unread):
        return f"{site}: no records. {pages[0].url} holds none, and marks its links nofollow. Ask the site's owner."
    largest = max(groups, key=lambda group: len(group.pages))
    if largest.verdict == "empty" and largest.note != "blank" and 2 * len(largest.pages) > len(pages):
        return f"{site}: no records. {len(largest.pages)} of {len(pages)} pages show only a notice ({largest.note})."
    if 2 * (shells := sum(map(_is_shell, pages))) > len(pages):
        cause = f"{shells} of {len(pages)} pages have under {_FEW_WORDS} words without JavaScript"
        return f"{site}: no records. {cause}; try --render always."
    tried = sorted((group for group in groups if group.trial), key=lambda group: (-group.completeness, -group.records))
    return "\n".join(
        [
            f'{site}: no records. No page among the {len(pages)} sampled fits the schema "{schema.name}".',
            "The likeliest are:",
            *(f"  {line}" for group in tried[:_MAX_LIKELIEST] for line in _described(group)),
            "If the site has such pages, give one with --like URL, or add the site's words to the fields' labels.",
        ]
    )


def _described(group: Group) -> Iterator[str]:
    first, others = group.pages[0], len(group.pages) - 1
    read = ", ".join(name for name, share in group.found.items() if share >= MIN_FOUND) or "no field"
    yield f"{first.url}{f' and {others} like it' if others else ''}: found {read}"
    texts = (
        piece for piece in first.segments.pieces if piece.zone != "boilerplate" and len(piece.text) <= _LONGEST_LABEL
    )
    labels = dict.fromkeys(
        p.text.rstrip(":： ") for p in texts if p.tag in ("th", "dt") or p.text.endswith((":", "："))
    )
    labels.pop("", None)
    if labels:
        yield f"  with the labels {', '.join(list(labels)[:_MAX_LABELS])}"


def _is_shell(page: Sampled) -> bool:
    text = " ".join(piece.text for piece in page.segments.pieces)
    is_bare = len(text.split()) < _FEW_WORDS and len(text) < 5 * _FEW_WORDS  # some scripts have no spaces
    return is_bare and page.reread().document.select_one("script") is not None
