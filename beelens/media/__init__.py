"""Which files are inputs, when they were taken, and what they belong to."""
