"""A sweep: one ordinary run for each combination of some parameters' values."""
