"""The flower job's speed and accuracy."""
