"""The labelled list pages in ../shared, as they are and changed to teach more."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.labelled_sites import SCORE, folder_of
from gleanery.learn.normalise import plain
from gleanery.page import Page
from gleanery.page.archives.saved import read_pages
from gleanery.page.tree import parse_html
from gleanery.schema import Field, load_schema

Truth = dict[str, Any]

_loader = SourceFileLoader("score", str(SCORE))
score: Any = module_from_spec(spec_from_loader("score", _loader))
"""The suite's own way to compare a value with its label."""
_loader.exec_module(score)
vars(score.OPTIONS).update(verbose=False, least_share=0.85)

_CLASSES = re.compile(r'(?<= class=")[^"]*')
_COMMON_NAMES = frozenset({"title", "name", "link"})
_SELDOM_LISTED = {
    "warranty": "text", "material": "text", "requirements": "text", "opening_hours": "text", "biography": "text",
    "heating": "text", "editor": "text", "parking_spaces": "integer", "employees": "integer", "weight": "number",
    "shipping_cost": "money", "insurance": "money", "renewal_date": "date", "founded": "year",
    "fax": "text", "support_email": "text", "narrator": "text", "curator": "text", "cuisine": "text", "doi": "text",
    "nationality": "text", "habitat": "text", "dimensions": "text", "check_in": "text", "berths": "integer",
    "cylinders": "integer", "balconies": "number", "garages": "integer", "siblings": "integer",
}  # fmt: skip
_LARGEST_PAGE = 300_000


@dataclass(frozen=True)
class ListSite:
    """`truth` has each page's records. Sites of one `family` are never split between training and testing."""

    name: str
    family: str
    record: Field
    pages: Sequence[Page]
    truth: Sequence[list[Truth]]
    is_nested: bool = False
    within: str = ""
    """A selector, if the list is nested in a block and not in a page."""


def labelled_site(case: Path) -> ListSite:
    schema, rows = load_schema(case / "schema.yaml"), score.truth_of(case)
    pages = list(read_pages(case / "pages" / row["page"] for row in rows))
    record = Field(name=schema.name, many=True, fields=schema.fields)
    return ListSite(case.name, case.name, record, pages, [row["records"] for row in rows])


def disguised(site: ListSite) -> ListSite:
    """The first page with meaningless classes and one field's values taken out, under a longer, shuffled schema."""
    r, page = Random(site.name), site.pages[0]
    lead, *others = site.record.fields.values()
    document, truth = parse_html(page.document.html), site.truth[0]
    if texts := [field.name for field in others if field.type == "text" and not field.many]:
        name = r.choice(texts)
        values = {plain(text) for record in truth if isinstance(record.get(name), list) for text in record[name]}
        holders = [element for element in document.select("body *") if plain(element.text[:400]) in values]
        for element in holders:
            element.clear()
        rest = plain(document.text)
        if 10 * sum(value in rest for value in values) < len(values):
            truth = [record | {name: None} for record in truth]
        else:
            document = parse_html(page.document.html)
    html = _CLASSES.sub(
        lambda found: " ".join(f"c{hashlib.sha1(name.encode()).hexdigest()[:5]}" for name in found[0].split()),
        document.html,
    )
    absent = [Field(name=name, type=type) for name, type in r.sample(sorted(_SELDOM_LISTED.items()), 4)]
    others, truth = others + absent, [record | {field.name: None for field in absent} for record in truth]
    r.shuffle(others)
    return replace(
        site,
        name=f"{site.name} disguised",
        record=site.record.model_copy(update={"fields": {field.name: field for field in (lead, *others)}}),
        pages=[Page(html.encode(), page.url, content_type="text/html; charset=utf-8")],
        truth=[truth],
    )


def with_foreign_schema(site: ListSite, sites: Sequence[ListSite]) -> ListSite:
    """The first page, searched for a kind of record that it doesn't list."""

    def is_foreign(other: Field) -> bool:
        own_types = {field.type for field in site.record.fields.values()}
        return (other.fields.keys() & site.record.fields.keys()) <= _COMMON_NAMES and any(
            field.type in ("money", "area", "date") and field.type not in own_types for field in other.fields.values()
        )

    record = Random(site.name).choice([other.record for other in sites if is_foreign(other.record)])
    return replace(site, name=f"{site.name} foreign", record=record, pages=site.pages[:1], truth=[[]])


def detail_sites(step: int) -> Iterator[ListSite]:
    """Pages of one record each. None of their lists holds the site's records."""
    listed = {case.name.partition("-")[2][:6] for case in folder_of("lists").iterdir()}
    for case in [case for case in sorted(folder_of("open").iterdir()) if case.name.partition("-")[2][:6] not in listed][
        ::step
    ]:
        name = json.loads((case / "case.json").read_text(encoding="utf-8"))["schema"]
        schema = load_schema(case / name if name.endswith(".yaml") else name)
        if pages := [page for page in read_pages([case / "pages"]) if len(page.body) < _LARGEST_PAGE][:1]:
            fields = {**schema.fields, "link": Field(name="link", type="url")}
            yield ListSite(case.name, "detail", Field(name=schema.name, many=True, fields=fields), pages, [[]])
