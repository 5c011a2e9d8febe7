"""Training of the pose and ramp networks."""
