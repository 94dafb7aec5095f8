"""Pages and a schema to a recipe."""
