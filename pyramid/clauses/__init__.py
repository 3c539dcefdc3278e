"""Cutting a model's sentences into content units, each with a label that can be read alone."""
