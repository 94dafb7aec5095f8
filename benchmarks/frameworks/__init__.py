"""Shops that are built with real frameworks."""
