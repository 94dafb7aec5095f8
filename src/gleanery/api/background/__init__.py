"""The web app's background jobs."""
