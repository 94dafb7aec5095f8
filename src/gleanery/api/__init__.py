"""The function behind each command, a module for each."""
