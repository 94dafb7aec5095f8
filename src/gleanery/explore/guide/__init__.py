"""Which URLs to fetch, and which pages are targets, during the crawl."""
