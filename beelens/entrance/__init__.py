"""Bees at a hive entrance: their poses, the ramp, and the traffic in and out."""
