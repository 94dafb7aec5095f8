"""The annotator: stored pages shown safely, marks tried out on them, and saved as a schema and a recipe."""
