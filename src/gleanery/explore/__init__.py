"""Which pages are targets, and which URLs lead to them."""
