"""The schemas that a project's sites use."""

from gleanery.errors import InputError
from gleanery.pipeline.site import Site
from gleanery.schema import Schema


def schemas_of(sites: list[Site]) -> list[Schema]:
    """Each once. Sites whose schemas have one name share its tables."""
    schemas: dict[str, Schema] = {}
    for schema in filter(None, (site.schema for site in sites)):
        if schemas.setdefault(schema.name, schema) != schema:
            raise InputError(f'Two different schemas are named "{schema.name}", and would share a table. Rename one.')
    return list(schemas.values())
