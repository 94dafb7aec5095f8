"""Scores each field's columns, assigns them, and writes the rules."""
