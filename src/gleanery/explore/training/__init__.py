"""Trains the page classifier."""
