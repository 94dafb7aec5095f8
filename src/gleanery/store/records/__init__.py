"""The tables that a schema stands for, and the records in them."""
