"""A reader for each type of value."""
