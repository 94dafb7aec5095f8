"""Detects drift, and relearns the rules that drifted."""
