"""What a summary matched and missed: each metric's findings, and their views."""
