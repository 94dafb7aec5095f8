"""What tags, classes and styles say: of a page's layout, of its boilerplate, and of what a reader sees."""
