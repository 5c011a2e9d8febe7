"""Speed beside the published network, and accuracy on real pictures. Runs from a checkout only."""
