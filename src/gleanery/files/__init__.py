"""Reads and writes users' files: text, spreadsheets and YAML."""
