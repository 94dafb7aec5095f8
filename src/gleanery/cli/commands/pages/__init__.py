"""Commands that work on single pages, with no project."""
