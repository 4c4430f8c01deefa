"""Exact values: numbers, samples, norms, halfspaces and the problems made of them. Trusted."""
