"""Marks: what a person names and clicks on sample pages, turned into a schema and a recipe, and back."""
