"""Data, synthesis, networks and metrics for wings."""
