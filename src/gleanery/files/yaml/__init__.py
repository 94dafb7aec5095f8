"""YAML files that people edit: each value knows its line, and comments outlive a rewrite."""

from gleanery.files.yaml.dump import Inline, to_yaml
from gleanery.files.yaml.entry import Entry
from gleanery.files.yaml.load import parse_yaml

__all__ = ["Entry", "Inline", "parse_yaml", "to_yaml"]
