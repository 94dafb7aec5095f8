"""What the user wants."""

from gleanery.schema.model import Field, FieldType, Schema

__all__ = ["Field", "FieldType", "Schema"]
