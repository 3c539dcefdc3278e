"""Correlation studies and system comparison.

`correlations`, `contests`, `comparisons` and `regression` take tables and hold the public
functions; `pairing` lines the tables up. All that is in `stats` works on bare arrays.
"""
