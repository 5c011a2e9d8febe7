"""Pixels and inference for Python callers: Pillow and onnxruntime."""
