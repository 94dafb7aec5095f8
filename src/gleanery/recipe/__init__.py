"""The recipe, its file, and applying it to a page."""

from gleanery.recipe.model import Recipe
from gleanery.recipe.record import Record
from gleanery.recipe.rule import Rule

__all__ = ["Recipe", "Record", "Rule"]
