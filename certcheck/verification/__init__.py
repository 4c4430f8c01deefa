"""Picks a claim's checker, and compares the claim with what the referee states. Trusted."""
