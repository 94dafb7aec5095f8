"""The values that a user gives for some pages."""
