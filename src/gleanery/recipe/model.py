"""A recipe: all that was learned about one site."""

from dataclasses import dataclass, field

from gleanery.recipe.pages import PagePatterns
from gleanery.recipe.rule import Rule
from gleanery.schema import Schema


@dataclass(frozen=True)
class Recipe:
    schema: Schema
    fields: dict[str, Rule]
    site: str | None = None
    language: str = "en"
    records: Rule | None = None
    """With `per_page: many`, selects each record's node; the fields' paths are then relative to it."""
    linked: dict[str, dict[str, Rule]] = field(default_factory=dict)
    """For each followed field, by its dotted path, the rules for the pages behind it."""
    pages: PagePatterns = field(default_factory=PagePatterns)
