"""Chooses the sample pages, and lines up their nodes."""
