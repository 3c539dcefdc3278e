"""Tokens, stems and sentences."""
