"""Bee visits to flowers in time-lapse footage."""
