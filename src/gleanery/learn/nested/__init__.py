"""Records within a page: the repeated blocks that hold them, and their fields."""
