"""The problem as general solvers take it, for export, cross-checks and benchmarks. Their answers prove nothing."""
