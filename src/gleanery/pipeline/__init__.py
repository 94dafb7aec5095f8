"""One site's run. `run` puts the stages in order; each commits as it goes.

start URL ─ seed, survey ─▶ sample ─ learn ─▶ recipe ─ crawl ─▶ stored pages ─┬─ extract, follow ─▶ tables
                                                                              └─ index ───────────▶ search index

`refresh` runs those that need no network again, when a schema, a recipe or a page has changed.
"""
