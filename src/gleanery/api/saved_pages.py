"""Learning, extracting and inspecting on saved pages, with no project and no network."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from gleanery.page import Page
from gleanery.page.saved import WARC_ENDINGS, SavedFile, pages_in, read_pages, saved_files, without_problems
from gleanery.parallel import map_on_cores
from gleanery.recipe import Recipe, Record
from gleanery.recipe.extractor import Extractor
from gleanery.recipe.file import load_recipe, save_recipe
from gleanery.schema import Schema, load_schema

if TYPE_CHECKING:
    from gleanery.explore import Inspection

PathName = str | PathLike[str]
Report = Callable[[str], None]
Result = TypeVar("Result")
_Input = SavedFile | Page | str
"""A file for a process to read by itself, or else a page of an archive or what is wrong with that."""

# How many pages it takes to earn back the start of a process.
_MIN_TO_EXTRACT_APART = 500
_MIN_TO_INSPECT_APART = 150


def _unheard(message: str) -> None:
    pass


def learn_recipe(
    pages: PathName | Iterable[PathName],
    schema: Schema | PathName,
    *,
    output: PathName | None = None,
    examples: PathName | None = None,
    model: PathName | None = None,
    report: Report = _unheard,
) -> Recipe:
    """Learn a recipe from one site's saved target pages: files, folders or WARC files.

    With `output` it is saved there, and keeps the pinned rules and the comments of a recipe that is there already.
    `report` is told of each file and each example that could not be used.
    """
    # Extracting needs none of the learner, and numpy is slow to import.
    from gleanery import learn
    from gleanery.learn.examples.files import load_examples

    schema = as_schema(schema)
    is_relearning = output and Path(output).is_file() and Path(output).stat().st_size
    recipe = learn.learn_recipe(
        saved_pages(pages, report),
        schema,
        examples=load_examples(Path(examples), schema) if examples else (),
        previous=load_recipe(Path(output)) if output and is_relearning else None,
        model=Path(model) if model else None,
        report=report,
    )
    if output:
        save_recipe(recipe, Path(output))
    return recipe


def extract_records(
    pages: PathName | Iterable[PathName], recipe: Recipe | PathName, *, report: Report = _unheard
) -> Iterator[Record]:
    """The records of saved pages, in their order, as they are read. `report` is told of each file that gave none."""
    extractor = Extractor(recipe if isinstance(recipe, Recipe) else load_recipe(Path(recipe)))
    for name, records in _for_each_page(extractor.records, pages, report, _MIN_TO_EXTRACT_APART):
        if not records:
            report(f"{name}: no record.")
        yield from (record.for_user() for record in records)


def inspect_pages(
    pages: PathName | Iterable[PathName],
    schema: Schema | PathName | None = None,
    *,
    model: PathName | None = None,
    report: Report = _unheard,
) -> Iterator["Inspection"]:
    """What can be said of each saved page by itself. `report` is told of each file that could not be read."""
    from gleanery.explore import Inspector

    inspector = Inspector(None if schema is None else as_schema(schema), Path(model) if model else None)
    return (found for _, found in _for_each_page(inspector.inspect, pages, report, _MIN_TO_INSPECT_APART))


def saved_pages(pages: PathName | Iterable[PathName], report: Report = _unheard) -> Iterator[Page]:
    return read_pages(_paths(pages), report)


def as_schema(schema: Schema | PathName) -> Schema:
    return schema if isinstance(schema, Schema) else load_schema(schema if isinstance(schema, str) else Path(schema))


def _paths(pages: PathName | Iterable[PathName]) -> list[Path]:
    return [Path(pages)] if isinstance(pages, (str, PathLike)) else list(map(Path, pages))


def _for_each_page(
    work: Callable[[Page], Result], pages: PathName | Iterable[PathName], report: Report, least: int
) -> Iterator[tuple[str, Result]]:
    """Each page's name and result. From `least` pages on, all cores are used."""
    inputs = chain.from_iterable(map(_inputs_of, saved_files(_paths(pages))))
    results = map_on_cores(partial(_results_of, work), inputs, crashed=_crash_report, least=least)
    return without_problems(chain.from_iterable(results), report)


def _inputs_of(file: SavedFile) -> Iterable[_Input]:
    return pages_in(file) if file.path.name.lower().endswith(WARC_ENDINGS) else [file]


def _results_of(work: Callable[[Page], Result], given: _Input) -> list[tuple[str, Result] | str]:
    found = pages_in(given) if isinstance(given, SavedFile) else [given]
    return [page if isinstance(page, str) else (str(page.source), work(page)) for page in found]


def _crash_report(given: _Input) -> list[Any]:
    if isinstance(given, str):
        return [given]
    return [f"{given.path if isinstance(given, SavedFile) else given.url}: it crashes the parser."]
