"""Bytes to tree, text, links, embedded data and main content."""

from gleanery.page.page import Page

__all__ = ["Page"]
