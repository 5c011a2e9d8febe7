"""From a training run to a release folder. Runs from a checkout only."""
