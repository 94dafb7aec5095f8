"""The engine, locks and bulk statements."""
