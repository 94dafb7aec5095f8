"""The search index. It stands in ordinary tables, so it commits with the pages and is the same on either database.

Writing:  page ─ documents ─▶ its text and links ─ graph ─▶ link texts, PageRank ─ segments ─▶ blocks of terms
Reading:  query ─ matching ─▶ places of its words ─ filters ─ ranking ─ snippets ─▶ hits (`finding` joins these)
"""
