"""The stages that make requests: seed, survey and crawl."""
