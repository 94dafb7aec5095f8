"""Checks what a rule finds against what it saw while learning."""
