"""A project's tables, as the web app shows them. All of it only reads, so it works while a harvest runs."""
