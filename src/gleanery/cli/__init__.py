"""The command line: a thin layer over the Python API."""

from gleanery.cli.app import main

__all__ = ["main"]
