"""Measures and prunes columns."""
