"""Learning and extracting on saved pages, with no project and no network."""

from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from pathlib import Path

from gleanery.page import Page
from gleanery.page.saved import read_pages
from gleanery.recipe import Recipe, Record
from gleanery.recipe.extractor import Extractor
from gleanery.recipe.file import load_recipe, save_recipe
from gleanery.schema import Schema, load_schema

PathName = str | PathLike[str]
Report = Callable[[str], None]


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
    from gleanery.learn.examples import load_examples

    recipe = learn.learn_recipe(
        saved_pages(pages, report),
        as_schema(schema),
        examples=load_examples(Path(examples)) if examples else (),
        previous=load_recipe(Path(output))
        if output and Path(output).is_file() and Path(output).stat().st_size
        else None,
        model=Path(model) if model else None,
        report=report,
    )
    if output:
        save_recipe(recipe, Path(output))
    return recipe


def extract_records(
    pages: PathName | Iterable[PathName], recipe: Recipe | PathName, *, report: Report = _unheard
) -> Iterator[Record]:
    """The records of saved pages, read one page at a time. `report` is told of each file that gave none."""
    extractor = Extractor(recipe if isinstance(recipe, Recipe) else load_recipe(Path(recipe)))
    for page in saved_pages(pages, report):
        records = extractor.records(page)
        if not records:
            report(f"{page.source or page.url}: no record.")
        yield from records


def saved_pages(pages: PathName | Iterable[PathName], report: Report = _unheard) -> Iterator[Page]:
    return read_pages([Path(pages)] if isinstance(pages, (str, PathLike)) else map(Path, pages), report)


def as_schema(schema: Schema | PathName) -> Schema:
    return schema if isinstance(schema, Schema) else load_schema(schema if isinstance(schema, str) else Path(schema))
