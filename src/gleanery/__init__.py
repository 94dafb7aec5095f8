"""Gleanery: from a root URL and a list of fields to a typed database."""
