"""Checking a peer's sentences against its sources: find the evidence, and ask a checker."""
