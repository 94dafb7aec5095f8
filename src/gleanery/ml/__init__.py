"""Runs trained models, and stores their weights."""
