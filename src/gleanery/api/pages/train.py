"""Gathers a user's sites, from projects or from folders of pages, and trains a ranker on them."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from gleanery.api.pages.page_sources import PathName, read_pages
from gleanery.errors import InputError
from gleanery.learn.align.choose_pages import spread
from gleanery.learn.examples.files import load_examples
from gleanery.learn.training.dataset import TrainingSite
from gleanery.learn.training.labelling_functions import load_functions
from gleanery.learn.training.train import RankerReport, train_ranker
from gleanery.pipeline.process.learn import with_examples
from gleanery.project.location import PROJECT_FILE
from gleanery.project.project import open_project
from gleanery.project.site import sites_of
from gleanery.schema import Schema
from gleanery.schema.sources import SchemaSource, as_schema
from gleanery.store.keys import key_of

_EXAMPLE_FILES = ("examples.jsonl", "examples.csv", "examples.xlsx")
_MAX_PAGES = 30  # of each site; all sites are in memory at once


def train_on_sites(
    sources: Iterable[PathName],
    output: PathName,
    *,
    schema: SchemaSource | None = None,
    functions: PathName | None = None,
    db: str | None = None,
    folds: int = 5,
    from_scratch: bool = False,
) -> RankerReport:
    """Each source is a project, or one site's pages with any examples of them in examples.jsonl, .csv or .xlsx."""
    if Path(output).exists() and not Path(output).is_dir():
        raise InputError(f"{output}: a model is a folder, and this is a file. Name a folder.")
    wanted = as_schema(schema) if schema else None
    own = load_functions(Path(functions)) if functions else {}
    sites = [
        site
        for source in map(Path, sources)
        for site in (
            _of_project(source, db, wanted) if (source / PROJECT_FILE).is_file() else [_of_pages(source, wanted)]
        )
    ]
    if not sites:
        raise InputError("There is no site to train on: no site in these projects has target pages of that schema.")
    return train_ranker(sites, Path(output), functions=own, folds=folds, from_scratch=from_scratch)


def _of_pages(source: Path, schema: Schema | None) -> TrainingSite:
    pages = list(read_pages(source))
    if schema is None:
        raise InputError(f"{source}: these are pages, not a project, so say what they hold with --schema.")
    files = [file for name in _EXAMPLE_FILES if (file := source / name).is_file()]
    examples = [example for file in files for example in load_examples(file, schema)]
    shown = [page for page in pages if any(example.is_of(page) for example in examples)]
    return TrainingSite(str(source), schema, list(dict.fromkeys([*shown, *spread(pages, _MAX_PAGES)])), examples)


def _of_project(folder: Path, db: str | None, schema: Schema | None) -> Iterator[TrainingSite]:
    with open_project(folder, db) as project:
        for site in sites_of(project):
            if site.schema and (schema is None or schema.name == site.schema.name):
                keys = [key_of(page.url or "") for page in islice(site.target_pages(), _MAX_PAGES)]
                pages, examples = with_examples(site, keys, site.examples)
                if pages:
                    yield TrainingSite(site.name, schema or site.schema, pages, examples)
