"""Forewings: finding, measuring and checking them, and what they say of a colony."""
