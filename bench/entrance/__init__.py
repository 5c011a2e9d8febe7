"""The pose and ramp models: their accuracy, their speed, and their peers."""
