"""A campaign and settings in, `Scores` out."""
