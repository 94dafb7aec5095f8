"""The stages that work on stored pages: learn, classify, extract, follow, history and index."""
