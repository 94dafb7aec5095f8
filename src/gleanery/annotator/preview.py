"""What marks come to before they are saved: where each stands on a page, and the sample's records."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from gleanery.annotator.marks.draft import Draft
from gleanery.annotator.marks.matches import found_on, pages_with, records_of, rules_of
from gleanery.annotator.marks.node_paths import MarkablePage
from gleanery.recipe.wording import where

_MAX_RECORDS = 20
_MAX_NODES = 1000


class _Answer(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class MarkedNode(_Answer):
    paths: list[str]
    """One, unless a record is several siblings. None if the value stands nowhere in the page's visible text."""
    texts: list[str]
    """What is read there."""
    is_echo: bool
    """The rule reads a script, the address or the page's head, and the node merely has the same text."""


class Finding(_Answer):
    mark: int
    rule: str | None
    """In a few words. Null if the mark has none for this kind of page."""
    confidence: float | None
    pinned: bool
    pages: int
    """On how many pages of the sample it finds something."""
    nodes: list[MarkedNode]
    """On the shown page."""


class SamplePage(_Answer):
    url: str
    title: str
    records: list[dict[str, Any]]
    """The typed values of its first records."""


class Preview(_Answer):
    page: str | None
    """The shown page. Null if no page behind the link is at hand yet."""
    findings: list[Finding]
    """For each mark that this kind of page can show."""
    sample: list[SamplePage]
    """With the shown page."""


def preview_of(draft: Draft, link: int | None, shown: MarkablePage | None) -> Preview:
    """With no page `shown`, the first of the sample is."""
    kind = draft.kind(link)
    shown = shown or next(iter(kind.pages), None)
    found, counts = found_on(draft, kind, shown) if shown else {}, pages_with(draft, kind)
    pages = kind.pages if shown is None or shown in kind.pages else [shown, *kind.pages]
    counts.update(id for id in found if found[id] and shown not in kind.pages)
    findings = [
        Finding(
            mark=id,
            rule=where(rule) or None,
            confidence=rule.confidence,
            pinned=rule.pinned,
            pages=counts[id],
            nodes=[
                MarkedNode(paths=list(one.paths), texts=one.texts, is_echo=one.is_echo)
                for one in found.get(id, [])[:_MAX_NODES]
            ],
        )
        for id, rule in rules_of(draft, kind).items()
    ]
    sample = [
        SamplePage(
            url=page.url or "",
            title=page.title,
            records=[record.data for record in records_of(draft, kind, page)[:_MAX_RECORDS]],
        )
        for page in pages
    ]
    return Preview(page=shown.url if shown else None, findings=findings, sample=sample)
