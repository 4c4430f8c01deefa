"""Lower bounds on a large sample, as sums over groups that are small enough to solve. See docs/search.md."""
