"""Learning, extracting and inspecting with no project: on saved pages, on addresses, or on HTML itself."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, overload

from gleanery.api.pages.page_sources import (
    PageInput,
    PageSources,
    PathName,
    Report,
    ignore,
    name_of,
    page_inputs,
    pages_of,
    read_pages,
)
from gleanery.page import Page
from gleanery.page.archives.saved import SavedFile, without_problems
from gleanery.parallel import map_on_cores
from gleanery.recipe import Recipe, Record
from gleanery.recipe.extractor import Extractor
from gleanery.recipe.file import load_recipe, save_recipe
from gleanery.schema.classes import as_instances
from gleanery.schema.sources import SchemaSource, as_schema

if TYPE_CHECKING:
    from gleanery.explore.inspect import Inspection

T = TypeVar("T")

# How many pages it takes to earn back the start of a process.
_MIN_TO_EXTRACT_IN_PARALLEL = 500
_MIN_TO_INSPECT_IN_PARALLEL = 150


def learn_recipe(
    pages: PageSources,
    schema: SchemaSource,
    *,
    output: PathName | None = None,
    examples: PathName | None = None,
    model: PathName | None = None,
    delay: float = 1.0,
    report: Report = ignore,
) -> Recipe:
    """Learn a recipe from one site's target pages: files, folders, WARC files, addresses or HTML.

    With `output` it is saved there, and keeps the pinned rules and the comments of a recipe that is there already.
    `delay` is the seconds between requests. `report` is told of each page and each example that could not be used.
    """
    # Extracting needs none of the learner, and numpy is slow to import.
    from gleanery.learn import learner
    from gleanery.learn.examples.files import load_examples

    schema = as_schema(schema)
    is_relearning = output and Path(output).is_file() and Path(output).stat().st_size
    recipe = learner.learn_recipe(
        read_pages(pages, report, delay),
        schema,
        examples=load_examples(Path(examples), schema) if examples else (),
        previous=load_recipe(Path(output)) if output and is_relearning else None,
        model=Path(model) if model else None,
        report=report,
    )
    if output:
        save_recipe(recipe, Path(output))
    return recipe


@overload
def extract_records(
    pages: PageSources, recipe: Recipe | PathName, *, url: str | None = None, into: None = None,
    delay: float = 1.0, report: Report = ignore,
) -> Iterator[Record]: ...  # fmt: skip
@overload
def extract_records(
    pages: PageSources, recipe: Recipe | PathName, *, url: str | None = None, into: type[T],
    delay: float = 1.0, report: Report = ignore,
) -> Iterator[T]: ...  # fmt: skip
def extract_records(
    pages: PageSources,
    recipe: Recipe | PathName,
    *,
    url: str | None = None,
    into: type | None = None,
    delay: float = 1.0,
    report: Report = ignore,
) -> Iterator[Any]:
    """Apply a recipe to pages, and give their records in order, as they are read.

    For one page's HTML, `url` is the address that its links are relative to. With `into`, a dataclass or a Pydantic
    model, the records are its instances. `report` is told of each page that gave none.
    """
    extractor = Extractor(recipe if isinstance(recipe, Recipe) else load_recipe(Path(recipe)))
    inputs = page_inputs(pages, delay, url, extractor.recipe.api)

    def records() -> Iterator[Record]:
        for name, found in _for_each_page(extractor.records, inputs, report, _MIN_TO_EXTRACT_IN_PARALLEL):
            if not found:
                report(f"{name}: no record.")
            yield from (record.for_user() for record in found)

    return as_instances(into, records()) if into else records()


def inspect_pages(
    pages: PageSources,
    schema: SchemaSource | None = None,
    *,
    model: PathName | None = None,
    delay: float = 1.0,
    report: Report = ignore,
) -> Iterator["Inspection"]:
    """Say what each page is, by itself. `report` is told of each page that could not be read."""
    from gleanery.explore.inspect import Inspector

    inspector = Inspector(None if schema is None else as_schema(schema), Path(model) if model else None)
    inputs = page_inputs(pages, delay)
    return (found for _, found in _for_each_page(inspector.inspect, inputs, report, _MIN_TO_INSPECT_IN_PARALLEL))


def _for_each_page(
    work: Callable[[Page], T], inputs: Iterator[PageInput], report: Report, least: int
) -> Iterator[tuple[str, T]]:
    """Give each page's name and result. From `least` pages on, all cores are used."""
    results = map_on_cores(partial(_results_of, work), inputs, crashed=_crash_report, least=least)
    return without_problems(chain.from_iterable(results), report)


def _results_of(work: Callable[[Page], T], given: PageInput) -> list[tuple[str, T] | str]:
    return [page if isinstance(page, str) else (name_of(page), work(page)) for page in pages_of(given)]


def _crash_report(given: PageInput) -> list[Any]:
    if isinstance(given, str):
        return [given]
    return [f"{given.path if isinstance(given, SavedFile) else given.url}: it crashes the parser."]
