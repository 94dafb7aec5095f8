"""Commands that check and correct what was learned."""
