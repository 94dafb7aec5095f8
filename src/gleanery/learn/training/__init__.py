"""Trains the ranker by weak supervision."""
