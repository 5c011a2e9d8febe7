"""Ways for the parity suite and the benchmarks to look into a host."""
