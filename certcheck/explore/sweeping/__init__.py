"""The parts of `sweep`: its grid, one cell, the processes that run cells, and the table of results."""
