"""The commands that work on pages alone, saved or fetched, and need no project."""
