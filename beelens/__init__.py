"""Measures bees from pictures, offline. `beelens.api` is the Python interface."""
