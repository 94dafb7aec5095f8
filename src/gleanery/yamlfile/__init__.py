"""YAML files that people edit: each value knows its line, and comments outlive a rewrite."""

from gleanery.yamlfile.entry import Entry, as_known, likely_fix
from gleanery.yamlfile.parsing import parse_yaml
from gleanery.yamlfile.writing import Inline, to_yaml

__all__ = ["Entry", "Inline", "as_known", "likely_fix", "parse_yaml", "to_yaml"]
