"""Untrusted searches for labellings and partitions. The checker judges what they find."""
