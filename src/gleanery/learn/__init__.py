"""Pages and a schema to a recipe."""

from gleanery.learn.learner import learn_recipe

__all__ = ["learn_recipe"]
