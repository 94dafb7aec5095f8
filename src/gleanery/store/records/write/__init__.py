"""Writes what pages say into the record tables."""
