"""The commands that change a project with no request: its schemas, recipes and examples."""
