"""The command line: a thin layer over the Python API."""

from gleanery.cli.entry import main

__all__ = ["main"]
