"""The JSON request behind a rendered page: learning it, and making it in place of the browser."""
