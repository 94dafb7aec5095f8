"""A worker's processes: the supervisor, and the shift that it runs in a child process."""
