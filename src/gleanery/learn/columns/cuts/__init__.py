"""Columns that are cut out of other columns."""
