"""JSON as a page: its tree, its next page, and the payloads that frameworks leave in HTML."""
