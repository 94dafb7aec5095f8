"""The recipe, its file, and applying it to a page."""

from gleanery.recipe.model import Recipe
from gleanery.recipe.record import Record
from gleanery.recipe.rule import Expectation, Rule

__all__ = ["Expectation", "Recipe", "Record", "Rule"]
