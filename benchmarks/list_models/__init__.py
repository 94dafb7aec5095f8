"""Trains and scores the models that rank lists."""
