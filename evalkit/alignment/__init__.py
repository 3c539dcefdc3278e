"""Sentence alignment: from summary sentences to the source sentences that they were taken from."""
