"""Proposals for claims about CSPs: linear programs, assignments and refutations. None of it needs Numba."""
