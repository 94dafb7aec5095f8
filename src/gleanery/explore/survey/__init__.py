"""Samples a site before the crawl."""
