"""The parts of `sweep`: its grid, one cell, and the table of results."""
