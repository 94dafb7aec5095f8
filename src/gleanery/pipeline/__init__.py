"""The stages of a harvest. `stages` puts them in order; each of the others takes a `Site`, and commits as it goes.

root URL ─ seeding ─ surveying ─▶ sample ─ learning ─▶ recipe ─ crawling ─▶ stored pages ─ extracting ─▶ tables
                                                                    └──────── following ◀────────┘
"""
