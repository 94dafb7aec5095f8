"""One page's records, or its main content, in one call. It needs no project and leaves no files."""

import asyncio
from typing import Any, NamedTuple, TypeVar, overload

from gleanery.api.pages.fetch import fetch_page
from gleanery.api.pages.page_sources import (
    PathName,
    Report,
    ignore,
    is_address,
    is_html,
    name_of,
    page_from_html,
    read_pages,
    source_list,
)
from gleanery.errors import GleaneryError, InputError
from gleanery.learn.learner import learn_recipe
from gleanery.learn.suggest import draft_of, propose
from gleanery.page import Page
from gleanery.page.content import main_content
from gleanery.page.markdown import markdown_of
from gleanery.pipeline.runtime.async_tasks import run_to_end
from gleanery.project.settings import Settings, SettingsSource, as_settings
from gleanery.recipe import Record
from gleanery.recipe.extractor import Extractor
from gleanery.schema import Schema
from gleanery.schema.classes import as_instances
from gleanery.schema.sources import FieldsSource, SchemaSource, as_schema, schema_from_fields

T = TypeVar("T")
Source = PathName | bytes | None
Html = str | bytes | None

# There are only two requests: for robots.txt and for the page.
_DEFAULTS = Settings(delay=0)


class PageData(NamedTuple):
    schema: Schema
    records: list[Record]


# fmt: off
@overload
def get(url: Source = None, *, html: Html = None, schema: type[T],  # type: ignore[overload-overlap]
        settings: SettingsSource = None, report: Report = ignore) -> list[T]: ...
@overload
def get(url: Source = None, fields: FieldsSource | None = None, *, html: Html = None,
        schema: SchemaSource | None = None, settings: SettingsSource = None,
        report: Report = ignore) -> list[Record]: ...
# fmt: on
def get(
    url: Source = None,
    fields: FieldsSource | None = None,
    *,
    html: Html = None,
    schema: SchemaSource | None = None,
    settings: SettingsSource = None,
    report: Report = ignore,
) -> list[Any]:
    """Read one page's record, or its list of records.

    The page is an address or a file, or else `html`; `url` is then only what its links are relative to. With neither
    `fields` nor `schema`, the fields are drafted from the page. With a dataclass or a Pydantic model as the schema,
    the records are its instances. `report` is told of fields that were not found.
    """
    wanted = wanted_schema(fields, schema)
    return _records(run_to_end(load_page(url, html, settings, report)), wanted, schema or fields, report)


# fmt: off
@overload
async def get_async(url: Source = None, *, html: Html = None, schema: type[T],  # type: ignore[overload-overlap]
                    settings: SettingsSource = None, report: Report = ignore) -> list[T]: ...
@overload
async def get_async(url: Source = None, fields: FieldsSource | None = None, *, html: Html = None,
                    schema: SchemaSource | None = None, settings: SettingsSource = None,
                    report: Report = ignore) -> list[Record]: ...
# fmt: on
async def get_async(
    url: Source = None,
    fields: FieldsSource | None = None,
    *,
    html: Html = None,
    schema: SchemaSource | None = None,
    settings: SettingsSource = None,
    report: Report = ignore,
) -> list[Any]:
    """The same as `get`, for `await`. The learning runs in a thread, so the event loop goes on."""
    wanted = wanted_schema(fields, schema)
    page = await load_page(url, html, settings, report)
    return await asyncio.to_thread(_records, page, wanted, schema or fields, report)


def get_markdown(
    url: Source = None, *, html: Html = None, settings: SettingsSource = None, report: Report = ignore
) -> str:
    """Read one page's main content as Markdown. The page is given as to `get`."""
    page = run_to_end(load_page(url, html, settings, report))
    if not (markdown := markdown_of(main_content(page).html)):
        raise GleaneryError(f"{name_of(page)}: the page has no text. If scripts write it, try --render always.")
    return markdown


def wanted_schema(fields: FieldsSource | None, schema: SchemaSource | None) -> Schema | None:
    if fields is not None and schema is not None:
        raise InputError("Give either fields or a schema, not both.")
    if fields is not None:
        return schema_from_fields(fields)
    return None if schema is None else as_schema(schema)


async def load_page(url: Source, html: Html, settings: SettingsSource, report: Report) -> Page:
    checked = as_settings(settings).over(_DEFAULTS)
    if html is not None:
        return page_from_html(html, None if url is None else str(url))
    if url is None:
        raise InputError("Give a page: its address as `url`, or its HTML as `html`.")
    [source] = source_list(url)
    if isinstance(url, str) and not is_html(url) and is_address(url):
        return await fetch_page(url, checked, report)
    pages = read_pages(source, report)
    page = next(pages)
    if next(pages, None):
        raise InputError(f"{url!s} holds several pages, and `get` reads one. Use `learn` and `extract` for several.")
    return page


def read_page(page: Page, schema: Schema | None, report: Report) -> PageData:
    """Learn a recipe from the page alone and apply it. With no schema, draft one first."""
    if schema is None:
        if not (proposal := propose([page])) or not (draft := draft_of(proposal)):
            raise GleaneryError(
                f"{name_of(page)}: it shows no list, headline or labelled values to draft fields from. "
                'Name them, as in --fields "title, price:money".'
            )
        recipe, schema = draft.recipe, draft.recipe.schema
    else:
        recipe = learn_recipe([page], schema, report=report)
    records = [record.for_user() for record in Extractor(recipe).records(page)]
    if not records:
        raise GleaneryError(
            f"{name_of(page)}: no record with the fields {', '.join(schema.fields)} was found. "
            "Leave the fields out to see what the page offers."
        )
    if missing := [name for name in schema.fields if not any(name in record.text for record in records)]:
        report(f"Not found: {', '.join(missing)}. If the page shows them, name them by the page's own words.")
    return PageData(schema, records)


def _records(page: Page, schema: Schema | None, given: object, report: Report) -> list[Any]:
    records = read_page(page, schema, report).records
    return list(as_instances(given, records)) if isinstance(given, type) else records
