"""Training of the networks and classifiers. Runs from a checkout only."""
