"""The JSON API: a module for each kind of thing, with its routes and its models."""
