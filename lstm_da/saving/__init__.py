"""Weights on disk: their file, its older formats, checkpoints, and starting from other weights."""
