"""The questions that users ask: each goes to the search, and its answer to the checker."""
