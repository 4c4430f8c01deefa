"""Instance generators, gaps, distinguishers and sweeps."""
