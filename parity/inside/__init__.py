"""What the probe adds to the app's Python, as `beelens.probe`. It is no part of the site."""
