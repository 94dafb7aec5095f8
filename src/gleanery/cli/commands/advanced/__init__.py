"""Commands for the MCP server, training and clusters."""
