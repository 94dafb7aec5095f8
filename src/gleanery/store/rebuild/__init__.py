"""Compares record tables before and after their pages are read again."""
