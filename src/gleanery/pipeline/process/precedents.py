"""Gathers what a project's other sites teach about a schema."""

from itertools import islice

from gleanery.errors import InputError
from gleanery.learn.precedents import LearnedSite, with_precedents
from gleanery.project.project import Project
from gleanery.project.site import Site, sites_of
from gleanery.recipe.extractor import Extractor
from gleanery.schema import Schema

_MAX_SITES = 6
_MAX_PAGES = 20


def taught_schema(project: Project, site_id: int, schema: Schema) -> Schema:
    """Return the schema with the labels and values that the project's other sites have for its fields."""
    others = (other for other in sites_of(project) if other.id != site_id and other.schema_name == schema.name)
    return with_precedents(schema, islice(filter(None, map(_learned, others)), _MAX_SITES))


def _learned(site: Site) -> LearnedSite | None:
    try:
        recipe, examples = site.recipe, site.examples
    except InputError:  # that site's own harvest reports it
        return None
    if recipe is None:
        return None
    extractor = Extractor(recipe)
    records = [record.data for page in islice(site.target_pages(), _MAX_PAGES) for record in extractor.records(page)]
    return LearnedSite(recipe.fields, records, [example.fields for example in examples])
