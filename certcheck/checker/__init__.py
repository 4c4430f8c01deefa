"""The exact checker. Trusted: it uses integers only, and nothing from the search."""
