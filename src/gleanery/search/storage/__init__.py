"""The index as it is stored: its documents, segments and link graph."""
