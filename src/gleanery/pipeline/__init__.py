"""The stages of a harvest. `stages` puts them in order. Each works on one `Site`, and commits as it goes.

root URL ─ seeding, surveying ─▶ sample ─ learning ─▶ recipe ─ crawling ─▶ stored pages ─┬─ extracting ─▶ tables
                                                                                         ├─ following ──▶ tables
                                                                                         └─ indexing ───▶ search index

`refreshing` runs those that need no network again, when a schema, a recipe or a page has changed.
"""
