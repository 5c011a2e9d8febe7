"""Python against a real browser. Runs from a checkout only: `python -m pytest parity`."""
