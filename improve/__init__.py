"""From corrections to a release of your own. Runs from a checkout only."""
