"""What the user wants."""

from gleanery.schema.file import builtin_names, load_schema, schema_from_data, schema_to_data
from gleanery.schema.model import Field, FieldType, Schema

__all__ = ["Field", "FieldType", "Schema", "builtin_names", "load_schema", "schema_from_data", "schema_to_data"]
