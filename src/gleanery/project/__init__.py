"""A project's folder, its gleanery.yaml, and its sites with their settings and status."""
