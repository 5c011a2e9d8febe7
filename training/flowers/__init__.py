"""The flower-visitor detector: its cut-outs, synthesis, network and task."""
