"""A module for each command. They import the library inside the command, so that `--help` is quick."""
