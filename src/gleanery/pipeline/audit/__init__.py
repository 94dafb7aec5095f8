"""A run's account of itself: which records are missing or unread, and why."""
