"""Whole-file writes, processes, time limits and signals."""
