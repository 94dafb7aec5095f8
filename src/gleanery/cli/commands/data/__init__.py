"""Commands that get data."""
