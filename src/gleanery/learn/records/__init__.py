"""A record's fields, and lists of records."""
