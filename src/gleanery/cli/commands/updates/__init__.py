"""Commands that keep the data up to date."""
