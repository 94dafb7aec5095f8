"""Text to typed values."""

from gleanery.values.absence import is_none, is_placeholder
from gleanery.values.formats import infer_format
from gleanery.values.model import Format, Reading, Value
from gleanery.values.reading import find, parse
from gleanery.values.types.durations import months

__all__ = ["Format", "Reading", "Value", "find", "infer_format", "is_none", "is_placeholder", "months", "parse"]
